package dev.roost.channel.edhoc;

import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import java.util.Optional;
import java.util.function.Function;

/** Finds keys by identity, and leaves the word on a proven key to whoever gets the session. */
public record KnownPeers(Function<Identity, Optional<DeviceKey>> keys) implements Peers {
    @Override
    public Optional<Credential> find(CredentialId reference) {
        return reference.identity().flatMap(keys).flatMap(Credential::of);
    }

    @Override
    public boolean admits(Credential proven) {
        return proven.deviceKey().isPresent();
    }
}
