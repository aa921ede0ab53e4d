package dev.roost.channel;

import dev.roost.verifier.Identity;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A verdict against a message. It has no stack trace, because floods produce these by the thousand. */
public class ChannelFailure extends Exception {
    private static final long serialVersionUID = 1;

    private final Fault fault;
    private final String explanation;
    private final transient @Nullable Identity peer;

    public ChannelFailure(Fault fault, String explanation) {
        this(fault, explanation, null);
    }

    public ChannelFailure(Fault fault, String explanation, @Nullable Throwable cause) {
        this(fault, explanation, cause, null);
    }

    private ChannelFailure(Fault fault, String explanation, @Nullable Throwable cause, @Nullable Identity peer) {
        super(null, cause, false, false);
        this.peer = peer;
        this.fault = fault;
        this.explanation = explanation;
    }

    /** The same failure, of a message that came in this peer's name. */
    public ChannelFailure inNameOf(Identity claimed) {
        return new ChannelFailure(fault, explanation, getCause(), claimed);
    }

    public Optional<Identity> peer() {
        return Optional.ofNullable(peer);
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
