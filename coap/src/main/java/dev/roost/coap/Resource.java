package dev.roost.coap;

import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Limits;
import java.util.List;

/** A family of paths. It is called on the thread that receives, in arrival order, so it must never wait. */
public interface Resource {
    boolean serves(List<String> path);

    /** Answers the call, now or later, exactly once. */
    void handle(Call call) throws Refusal;

    /** The largest body taken, whole or in blocks. The call has as much of it as has come. */
    default int bodyLimit(Call call) {
        return Limits.MESSAGE_BYTES;
    }

    /** True if a non-confirmable request gets an answer only when a No-Response option asks for one. */
    default boolean isQuiet() {
        return false;
    }

    /** True if handling a datagram twice is harmless, so that none need be remembered. */
    default boolean toleratesDuplicates() {
        return false;
    }

    /** True if it may be read even where the operator has closed reading. */
    default boolean isPublic() {
        return false;
    }

    /** True if a sender must now show that it receives before it is served. */
    default boolean needsProvenAddress() {
        return false;
    }

    /** True if a request to a multicast group may be answered. */
    default boolean answersMulticast() {
        return false;
    }
}
