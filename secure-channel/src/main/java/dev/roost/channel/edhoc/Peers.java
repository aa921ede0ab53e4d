package dev.roost.channel.edhoc;

import dev.roost.verifier.Identity;
import java.util.Arrays;
import java.util.Optional;

/** Whom one end will shake hands with. */
public interface Peers {
    /** The credential behind a reference, usually {@link Credential#of} the key of {@link CredentialId#identity}. */
    Optional<Credential> find(CredentialId reference);

    /** Asked only after the peer has proven that it holds the key. */
    boolean admits(Credential proven);

    /** Trusts one identity, whose key must come by value. */
    static Peers only(Identity trusted) {
        return new Peers() {
            @Override
            public Optional<Credential> find(CredentialId reference) {
                return Optional.empty();
            }

            @Override
            public boolean admits(Credential proven) {
                return proven.identity().equals(Optional.of(trusted));
            }
        };
    }

    /** Trusts one credential, by reference or by value. */
    static Peers only(Credential trusted) {
        return new Peers() {
            @Override
            public Optional<Credential> find(CredentialId reference) {
                return trusted.reference().filter(reference::equals).map(same -> trusted);
            }

            @Override
            public boolean admits(Credential proven) {
                return proven.kind() == trusted.kind() && Arrays.equals(proven.publicKey(), trusted.publicKey());
            }
        };
    }
}
