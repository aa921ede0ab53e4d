package dev.roost.radio;

/** A verdict against something that came over the air. It has no stack trace, because floods make many. */
public final class Dropped extends Exception {
    private static final long serialVersionUID = 1;

    private final Drop reason;

    public Dropped(Drop reason, String explanation) {
        super(reason + ": " + explanation, null, false, false);
        this.reason = reason;
    }

    public Drop reason() {
        return reason;
    }
}
