package dev.roost.app.sensor;

/** What became of a reading. */
public sealed interface Delivery {
    /** The gateway has it on disk, once, under this number. */
    record Stored(long sequence) implements Delivery {}

    /** The gateway has it on disk with no signature; twice, if an answer was lost for good. */
    record StoredBare() implements Delivery {}

    /** It is not sent again, because that could not help or might store it twice. */
    record Dropped(String cause) implements Delivery {}
}
