package dev.roost.channel;

import org.jspecify.annotations.Nullable;

/** A verdict against a message. It has no stack trace, because floods produce these by the thousand. */
public class ChannelFailure extends Exception {
    private static final long serialVersionUID = 1;

    private final Fault fault;
    private final String explanation;

    public ChannelFailure(Fault fault, String explanation) {
        this(fault, explanation, null);
    }

    public ChannelFailure(Fault fault, String explanation, @Nullable Throwable cause) {
        super(null, cause, false, false);
        this.fault = fault;
        this.explanation = explanation;
    }

    public Fault fault() {
        return fault;
    }

    /** The fault, a colon and the explanation. It holds no secret. */
    @Override
    public String getMessage() {
        return fault + ": " + explanation;
    }
}
