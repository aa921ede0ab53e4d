package dev.roost.verifier.internal;

/** The protocol's limits on a signed message. */
public final class Limits {
    public static final int MESSAGE_BYTES = 16 * 1024;
    public static final int RECORDS = 1000;
    public static final int DEPTH = 16;

    /** Base fields are copied into every record, so without this 16 KiB could resolve to megabytes. */
    public static final int RESOLVED_CHARACTERS = 256 * 1024;

    private Limits() {}
}
