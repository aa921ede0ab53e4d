package dev.roost.channel.oscore;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.ConnectionId;
import dev.roost.channel.Fault;
import dev.roost.verifier.Identity;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A context that this gateway owns, from when it was made or taken until it ends. Any thread may use it. */
public final class ServerContext {
    /** A gateway numbers only notifications and challenges, and must not run dry within one commit. */
    static final int BLOCK = 4096;

    private static final int ECHO_BYTES = 8;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final ContextStore.Stored stored;
    private final ContextKeys keys;
    private final long epoch;
    private final SenderNumbers numbers;
    private final boolean shared;
    private final Predicate<Identity> admitted;

    /** Made after the context was taken, so a request that carries it is newer than all that any owner has seen. */
    private final byte[] echo = new byte[ECHO_BYTES];

    /** Unknown after a restart or a move, until a request carries the Echo (RFC 8613, appendix B.1.2). */
    private @Nullable ReplayWindow window;

    private volatile boolean ended;

    ServerContext(
            ContextStore.Stored stored,
            ContextKeys keys,
            ContextStore.Claim claim,
            ContextStore store,
            Predicate<Identity> admitted) {
        this.stored = stored;
        this.keys = keys;
        this.admitted = admitted;
        epoch = claim.epoch();
        shared = store.isShared();
        window = epoch == 0 ? new ReplayWindow(-1) : null;
        RANDOM.nextBytes(echo);
        numbers = new SenderNumbers(
                claim.firstNumber(),
                BLOCK,
                count -> store.reserve(stored, claim.epoch(), count).thenApply(first -> {
                    if (first.isEmpty()) {
                        end();
                    }
                    return first.orElseThrow();
                }));
    }

    public Identity peer() {
        return stored.peer();
    }

    public ConnectionId recipientId() {
        return stored.recipientId();
    }

    public long epoch() {
        return epoch;
    }

    /** Decrypts a request. That changes nothing, so a forgery changes nothing. */
    public Decrypted decrypt(ContextKeys.Sealed request) throws ChannelFailure {
        requireLive();
        requireNew(request.option().number());
        return new Decrypted(request.option(), keys.openRequest(request));
    }

    /** An authentic request, which may yet be a replay. */
    public final class Decrypted {
        private final OscoreOption request;
        private final byte[] plaintext;
        private final AtomicBoolean nonceIsFree = new AtomicBoolean();

        private Decrypted(OscoreOption request, byte[] plaintext) {
            this.request = request;
            this.plaintext = plaintext;
        }

        public byte[] plaintext() {
            return plaintext;
        }

        /**
         * Moves the replay window, given the request's inner Echo option.
         *
         * @return empty if the request is to be served, or else the Echo to challenge it with
         */
        public Optional<byte[]> accept(Optional<byte[]> echoed) throws ChannelFailure {
            synchronized (ServerContext.this) {
                if (window != null) {
                    requireNew(request.number());
                    window.mark(request.number());
                } else if (echoed.isPresent() && MessageDigest.isEqual(echoed.get(), echo)) {
                    window = new ReplayWindow(request.number());
                } else {
                    return Optional.of(echo.clone());
                }
            }
            nonceIsFree.set(!shared);
            return Optional.empty();
        }

        /** Only the first response to an accepted request takes its nonce; any other takes a sender number. */
        public ContextKeys.Sealed seal(byte[] response, boolean withOwnNumber) throws ChannelFailure {
            requireLive();
            boolean reuse = nonceIsFree.getAndSet(false) && !withOwnNumber;
            return keys.sealResponse(request, reuse ? OptionalLong.empty() : OptionalLong.of(numbers.next()), response);
        }
    }

    void end() {
        ended = true;
    }

    boolean hasEnded() {
        return ended;
    }

    private void requireLive() throws ChannelFailure {
        if (ended) {
            throw new ChannelFailure(Fault.UNKNOWN_CONTEXT, "the context has ended");
        }
        if (!admitted.test(peer())) {
            throw new ChannelFailure(Fault.NOT_ADMITTED, "the context's peer is no longer admitted");
        }
    }

    private synchronized void requireNew(long number) throws ChannelFailure {
        if (window != null && !window.isNew(number)) {
            throw new ChannelFailure(Fault.REPLAY, "number " + number + " was accepted before, or is too old");
        }
    }
}
