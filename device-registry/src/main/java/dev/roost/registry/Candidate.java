package dev.roost.registry;

import java.util.Optional;

/**
 * A device as a message would leave it, before that is stored.
 *
 * @param known what the registry held when the message was judged
 */
public record Candidate(Device device, Optional<Device> known) {
    public static Candidate of(Device known) {
        return new Candidate(known, Optional.of(known));
    }
}
