package dev.roost.channel.edhoc;

import dev.roost.channel.IdentityKey;
import dev.roost.channel.KeyHandle;
import dev.roost.verifier.DeviceKey;
import java.util.List;
import java.util.Optional;

/** One's own credential with its private key, and whether to send the credential or only name it. */
public record Party(Credential credential, KeyHandle key, boolean byValue) {
    /** Goes by its identity as {@code kid}. The key is Ed25519 or P-256. */
    public static Party of(IdentityKey key) {
        return of(key, new byte[0]);
    }

    /** For a key whose identity covers other information. Only a {@code kid} conveys that identity. */
    public static Party of(IdentityKey key, byte[] other) {
        Credential credential = Credential.of(
                        DeviceKey.restore(key.publicPoint().encode(), other))
                .orElseThrow(() ->
                        new IllegalArgumentException("EDHOC needs a key on Ed25519 or P-256, not " + key.curve()));
        return new Party(credential, key.handle(), false);
    }

    public Party sendingValue() {
        return new Party(credential, key, true);
    }

    static Optional<Party> among(List<Party> parties, Method method, Suite suite) {
        return parties.stream()
                .filter(party -> party.credential.kind() == suite.keyFor(method))
                .findFirst();
    }

    CredentialId id() {
        return credential.reference().filter(reference -> !byValue).orElseGet(() -> CredentialId.carrying(credential));
    }
}
