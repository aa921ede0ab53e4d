-- Kits are authorized in a list of their own.
CREATE TABLE kits (
    identity ${bytes} NOT NULL PRIMARY KEY,
    revoked  BOOLEAN NOT NULL,
    name     TEXT,
    location TEXT
) ${clustered};

-- The kit that a device has proven to be part of, if any.
ALTER TABLE devices ADD COLUMN kit ${bytes};
CREATE INDEX devices_by_kit ON devices (kit) WHERE kit IS NOT NULL;
ALTER TABLE devices ADD COLUMN revoked_with_kit BOOLEAN NOT NULL DEFAULT FALSE;
ALTER TABLE pending_devices ADD COLUMN kit ${bytes};

-- All members of a listed kit, known from the first that registered, so that none escapes by leaving the kit out.
CREATE TABLE kit_members (
    kit      ${bytes} NOT NULL,
    identity ${bytes} NOT NULL,
    PRIMARY KEY (identity, kit)
) ${clustered};
CREATE INDEX kit_members_by_kit ON kit_members (kit);

-- How often this database has been restored from a backup, and at which of those counts a device last registered.
INSERT INTO serials (name, last_given) VALUES ('restore', 0);
ALTER TABLE devices ADD COLUMN restores_seen BIGINT NOT NULL DEFAULT 0;
