-- A position is the id of a row in readings. Storing a reading touches none of these tables.

-- The last position at each start of the gateway. A restored database gives positions out again, and these tell from where.
CREATE TABLE feed_runs (
    run      BIGINT NOT NULL PRIMARY KEY,
    position BIGINT NOT NULL
);

-- How far retention and each bridge have come.
CREATE TABLE progress (
    name    TEXT NOT NULL PRIMARY KEY,
    reached BIGINT NOT NULL
);

-- Every reading up to the position had arrived when the gateway had run for this many milliseconds in all.
CREATE TABLE arrival_marks (
    position     BIGINT NOT NULL PRIMARY KEY,
    running_time BIGINT NOT NULL
);
CREATE INDEX arrival_marks_by_time ON arrival_marks (running_time);

-- A deleted device's readings up to this position are hidden, until they have been removed batch by batch.
CREATE TABLE deleted_histories (
    identity      ${bytes} NOT NULL PRIMARY KEY,
    last_position BIGINT NOT NULL
) ${clustered};
