-- A token is 256 random bits, so its plain SHA-256 cannot be searched. The role is 'admin' or 'read-only'.
CREATE TABLE tokens (
    name       TEXT NOT NULL PRIMARY KEY,
    role       TEXT NOT NULL,
    hash       ${bytes} NOT NULL UNIQUE,
    created_at BIGINT NOT NULL
);

CREATE TABLE audit_log (
    id      BIGINT NOT NULL PRIMARY KEY,
    at      BIGINT NOT NULL,
    token   TEXT NOT NULL,
    -- Each role has a bound of its own, so that a read-only token cannot push out what admins did.
    role    TEXT NOT NULL,
    action  TEXT NOT NULL,
    subject TEXT,
    -- The HTTP status, or 0 while the request has had no answer.
    status  INTEGER NOT NULL
);
CREATE INDEX audit_log_by_role ON audit_log (role, id);
