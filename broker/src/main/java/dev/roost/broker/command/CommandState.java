package dev.roost.broker.command;

import java.util.Locale;

/** How far a command has come. The lower-case names are stored, and shown by the API. */
public enum CommandState {
    QUEUED,
    /** It was sent, and may have been carried out. Only the device's next request settles that. */
    DELIVERED,
    DONE,
    FAILED,
    EXPIRED,
    CANCELLED;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
