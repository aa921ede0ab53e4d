-- What unsigned clients create. None of it shares a table with verified data.

-- Handles come from the same series as those of signed registrations. An empty sector is none.
CREATE TABLE plain_registrations (
    handle        BIGINT NOT NULL PRIMARY KEY,
    endpoint      TEXT NOT NULL,
    sector        TEXT NOT NULL,
    base          TEXT NOT NULL,
    -- 'given', 'source' (the sender's address), or 'simple' (that address, by simple registration).
    base_kind     TEXT NOT NULL,
    -- The network interface, if the base is a link-local address.
    local_link    TEXT,
    lifetime      BIGINT NOT NULL,
    refreshed_at  BIGINT NOT NULL,
    parameters    TEXT NOT NULL,
    links         TEXT NOT NULL,
    -- The peer of the channel over which it was made, if any.
    owner         ${bytes},
    UNIQUE (endpoint, sector)
);

INSERT INTO serials (name, last_given) VALUES ('topic', 0);

-- The properties are the publish-subscribe draft's CBOR map. A half-created topic has no data.
CREATE TABLE plain_topics (
    id          BIGINT NOT NULL PRIMARY KEY,
    properties  ${bytes} NOT NULL,
    data_format INTEGER,
    data        ${bytes},
    -- How often it has been published to.
    version     BIGINT NOT NULL,
    owner       ${bytes}
);
