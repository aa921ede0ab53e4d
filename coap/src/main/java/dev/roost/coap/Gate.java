package dev.roost.coap;

import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import java.util.Optional;

/** Says who is served. It is asked on the thread that receives, and must be quick. */
public interface Gate {
    /** The peer is empty outside a channel. */
    void check(Optional<Identity> peer, boolean readsData) throws Refusal;
}
