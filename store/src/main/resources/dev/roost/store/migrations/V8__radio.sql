-- One IEEE 802.15.4 link for each identity. The 16-bit short addresses bound the table.
CREATE TABLE radio_links (
    short_address    INTEGER NOT NULL PRIMARY KEY,
    identity         ${bytes} NOT NULL UNIQUE,
    kit              ${bytes},
    extended_address BIGINT NOT NULL,
    level            INTEGER NOT NULL,
    -- Sealing is randomized, so these bytes also tell one key from the next.
    sealed_key       ${bytes} NOT NULL,
    -- The lowest frame counters that the gateway may still send and take.
    next_sent        BIGINT NOT NULL,
    next_received    BIGINT NOT NULL,
    -- A restore turns the counters back, so it ends every link.
    restores_seen    BIGINT NOT NULL
);

INSERT INTO serials (name, last_given) VALUES ('radio-address', 0);
