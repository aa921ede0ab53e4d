-- Times are milliseconds since 1970. A released migration is never edited: Flyway checks its checksum.

CREATE TABLE devices (
    identity   ${bytes} NOT NULL PRIMARY KEY,
    revoked    BOOLEAN NOT NULL,
    name       TEXT,
    location   TEXT,
    -- Both are null until the device has registered.
    public_key ${bytes},
    other      ${bytes},
    signatures_required BOOLEAN NOT NULL DEFAULT FALSE
) ${clustered};

-- A key belongs to the first identity that used it.
CREATE TABLE key_owners (
    key_hash ${bytes} NOT NULL PRIMARY KEY,
    identity ${bytes} NOT NULL
) ${clustered};

-- Rows here are never deleted, and their numbers only rise. The readings past the checkpoint may hold higher ones.
CREATE TABLE counters (
    identity    ${bytes} NOT NULL PRIMARY KEY,
    sequence    BIGINT NOT NULL,
    fingerprint ${bytes} NOT NULL,
    accepted_at BIGINT NOT NULL
) ${clustered};

CREATE TABLE pending_devices (
    identity     ${bytes} NOT NULL PRIMARY KEY,
    key_hash     ${bytes} NOT NULL,
    curve        TEXT NOT NULL,
    -- Where it last registered from, so that a crowd from one place makes room first.
    host         TEXT NOT NULL,
    port         INTEGER NOT NULL,
    last_seen_at BIGINT NOT NULL
) ${clustered};

-- The last number given out, so that none is given twice.
CREATE TABLE serials (
    name       TEXT NOT NULL PRIMARY KEY,
    last_given BIGINT NOT NULL
);
INSERT INTO serials (name, last_given) VALUES ('handle', 0), ('position', 0), ('probe', 0);

-- Parameters and links are in link format. The lifetime, in seconds, runs from the counter's accepted_at.
CREATE TABLE registrations (
    identity   ${bytes} NOT NULL PRIMARY KEY,
    handle     BIGINT NOT NULL UNIQUE,
    lifetime   BIGINT NOT NULL,
    parameters TEXT NOT NULL,
    links      TEXT NOT NULL
);

-- The signed originals, with all that is needed to check them again. An id is a position in the feed.
CREATE TABLE readings (
    id             ${position} NOT NULL,
    -- The id of the device's reading before this one, or 0. Marked readings are the entries to that chain.
    previous       BIGINT NOT NULL,
    marked         BOOLEAN NOT NULL,
    identity       ${bytes} NOT NULL,
    -- 0 for a signature, 1 for DTLS, 2 for OSCORE. Without a signature, the number is 0 and the envelope is bare SenML.
    protection     SMALLINT NOT NULL,
    sequence       BIGINT NOT NULL,
    fingerprint    ${bytes} NOT NULL,
    path           TEXT NOT NULL,
    received_at    BIGINT NOT NULL,
    content_format INTEGER NOT NULL,
    envelope       ${bytes} NOT NULL,
    ${readingKeys}
);
CREATE UNIQUE INDEX readings_by_mark ON readings (identity, id) WHERE marked;
${sharedOnly} CREATE UNIQUE INDEX readings_by_number ON readings (identity, sequence) WHERE sequence > 0;

CREATE TABLE latest_readings (
    identity ${bytes} NOT NULL,
    path     TEXT NOT NULL,
    position BIGINT NOT NULL,
    PRIMARY KEY (identity, path)
) ${clustered};
