package dev.roost.verifier;

/** A verdict against a message or a key. It has no stack trace, because floods produce these by the thousand. */
public final class Refusal extends Exception {
    private static final long serialVersionUID = 1;

    private final Reason reason;
    private final String explanation;

    public Refusal(Reason reason, String explanation) {
        super(null, null, false, false);
        this.reason = reason;
        this.explanation = explanation;
    }

    public Reason reason() {
        return reason;
    }

    /** The cause in words, for a person. The wording may change between releases. */
    public String explanation() {
        return explanation;
    }

    /** The reason, a colon and the explanation. */
    @Override
    public String getMessage() {
        return reason + ": " + explanation;
    }
}
