CREATE TABLE applications (
    identity ${bytes} NOT NULL PRIMARY KEY,
    name     TEXT,
    may_read BOOLEAN NOT NULL,
    may_own  BOOLEAN NOT NULL
) ${clustered};

-- Keys that admitted peers have proven in a handshake before they had a registration.
CREATE TABLE channel_keys (
    identity   ${bytes} NOT NULL PRIMARY KEY,
    public_key ${bytes} NOT NULL
) ${clustered};

CREATE TABLE pre_shared_keys (
    identity ${bytes} NOT NULL PRIMARY KEY,
    sealed   ${bytes} NOT NULL
) ${clustered};

CREATE TABLE oscore_contexts (
    recipient_id ${bytes} NOT NULL PRIMARY KEY,
    peer         ${bytes} NOT NULL,
    -- Rises with each context of the same peer.
    ordinal      BIGINT NOT NULL,
    sealed       ${bytes} NOT NULL,
    -- How often a gateway has taken it, and the first sender number that was never reserved.
    epoch        BIGINT NOT NULL,
    next_number  BIGINT NOT NULL
) ${clustered};
CREATE INDEX oscore_contexts_by_peer ON oscore_contexts (peer, ordinal);

-- The rest is used only where several gateways share the database.

-- It has no rows. Whoever writes locks it first.
CREATE TABLE write_lock (unused INTEGER);

-- What other gateways must read again. New readings are found by their position instead.
CREATE TABLE changes (
    id      BIGINT NOT NULL PRIMARY KEY,
    kind    TEXT NOT NULL,
    subject ${bytes} NOT NULL
);
INSERT INTO serials (name, last_given) VALUES ('change', 0);

-- The key files that a single gateway has in its folder.
CREATE TABLE gateway_keys (
    name    TEXT NOT NULL PRIMARY KEY,
    sealed  BOOLEAN NOT NULL,
    content ${bytes} NOT NULL
);
