package dev.roost.coap;

import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import java.net.InetSocketAddress;
import org.jspecify.annotations.Nullable;

/** Hears of every request that is refused, answered or not. It is called on any thread, and must be quick. */
public interface RefusalListener {
    /** The identity is the one that the message claimed, if it got as far as naming one. */
    void refused(@Nullable Identity identity, InetSocketAddress peer, Refusal refusal);
}
