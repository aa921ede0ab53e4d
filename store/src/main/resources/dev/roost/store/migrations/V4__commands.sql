-- The highest command number that was given out or that the device has reported. Rows here are never deleted.
CREATE TABLE command_counters (
    identity    ${bytes} NOT NULL PRIMARY KEY,
    last_number BIGINT NOT NULL
) ${clustered};

CREATE TABLE commands (
    identity     ${bytes} NOT NULL,
    number       BIGINT NOT NULL,
    -- The name and value, as the CBOR map members that go on the wire.
    instruction  ${bytes} NOT NULL,
    state        TEXT NOT NULL,
    -- The device's sequence number when the command was queued. Only later messages learn of it.
    queued_after BIGINT NOT NULL,
    queued_at    BIGINT NOT NULL,
    expires_at   BIGINT NOT NULL,
    delivered_at BIGINT,
    -- Null while the state is queued or delivered.
    finished_at  BIGINT,
    result       TEXT,
    PRIMARY KEY (identity, number)
) ${clustered};
CREATE INDEX commands_by_expiry ON commands (expires_at) WHERE state = 'queued';
CREATE INDEX commands_by_finish ON commands (finished_at) WHERE finished_at IS NOT NULL;
