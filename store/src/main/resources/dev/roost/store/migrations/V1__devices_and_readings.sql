-- Times are milliseconds since 1970. A released migration is never edited: Flyway checks its checksum.

CREATE TABLE devices (
    identity   ${bytes} NOT NULL PRIMARY KEY,
    revoked    BOOLEAN NOT NULL,
    name       TEXT,
    location   TEXT,
    -- Both are null until the device has registered.
    public_key ${bytes},
    other      ${bytes}
) ${clustered};

-- A key belongs to the first identity that used it.
CREATE TABLE key_owners (
    key_hash ${bytes} NOT NULL PRIMARY KEY,
    identity ${bytes} NOT NULL
) ${clustered};

-- Rows here are never deleted, and their numbers only rise.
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
    last_seen_at BIGINT NOT NULL
) ${clustered};
CREATE INDEX pending_devices_by_age ON pending_devices (last_seen_at);

-- The last number given out, so that none is given twice.
CREATE TABLE serials (
    name       TEXT NOT NULL PRIMARY KEY,
    last_given BIGINT NOT NULL
);
INSERT INTO serials (name, last_given) VALUES ('handle', 0);

-- Parameters and links are in link format. The lifetime, in seconds, runs from the counter's accepted_at.
CREATE TABLE registrations (
    identity   ${bytes} NOT NULL PRIMARY KEY,
    handle     BIGINT NOT NULL UNIQUE,
    lifetime   BIGINT NOT NULL,
    parameters TEXT NOT NULL,
    links      TEXT NOT NULL
);

-- The signed originals, with all that is needed to check them again.
CREATE TABLE readings (
    id             ${serial},
    identity       ${bytes} NOT NULL,
    sequence       BIGINT NOT NULL,
    path           TEXT NOT NULL,
    received_at    BIGINT NOT NULL,
    content_format INTEGER NOT NULL,
    envelope       ${bytes} NOT NULL
);
CREATE UNIQUE INDEX readings_by_device ON readings (identity, sequence);

CREATE TABLE latest_readings (
    identity ${bytes} NOT NULL,
    path     TEXT NOT NULL,
    sequence BIGINT NOT NULL,
    PRIMARY KEY (identity, path)
) ${clustered};
