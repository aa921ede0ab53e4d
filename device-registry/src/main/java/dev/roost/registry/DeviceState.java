package dev.roost.registry;

import java.util.Locale;

/** Where a device stands. */
public enum DeviceState {
    /** It has proven its key, and waits for an operator. */
    PENDING,
    /** It may register, and has not yet. */
    AUTHORIZED,
    ACTIVE,
    REVOKED;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
