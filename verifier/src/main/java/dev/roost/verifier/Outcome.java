package dev.roost.verifier;

/** What a validly signed reading turned out to be. */
public sealed interface Outcome permits VerifiedReading, Outcome.Repeat {
    /** The device's last accepted reading once more. Acknowledge it, but do not use it twice. */
    enum Repeat implements Outcome {
        INSTANCE
    }
}
