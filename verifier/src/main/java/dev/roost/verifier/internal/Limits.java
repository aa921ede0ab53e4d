package dev.roost.verifier.internal;

/** The protocol's limits on a signed message. */
public final class Limits {
    public static final int MESSAGE_BYTES = 16 * 1024;

    /** A gateway adds the tag, the identity and the whole number to a COSE reading that it serves. */
    public static final int FORWARDED_BYTES = MESSAGE_BYTES + 26;

    public static final int RECORDS = 1000;
    public static final int DEPTH = 16;

    /** Base fields are copied into every record, so without this 16 KiB could resolve to megabytes. */
    public static final int RESOLVED_CHARACTERS = 256 * 1024;

    private Limits() {}
}
