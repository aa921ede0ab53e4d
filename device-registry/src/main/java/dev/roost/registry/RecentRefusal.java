package dev.roost.registry;

import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import java.net.InetSocketAddress;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The latest of the refusals that share a name and a reason. Anyone can send a message in a device's name, so this is
 * only a hint.
 *
 * @param number rises with each refusal, also when the clock does not
 * @param identity null if the message named no device
 */
public record RecentRefusal(
        long number,
        Instant at,
        @Nullable Identity identity,
        InetSocketAddress peer,
        Reason reason,
        String explanation,
        long count) {}
