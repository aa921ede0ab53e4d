package dev.roost.channel.coap.dtls;

import dev.roost.channel.PreSharedKeys;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.TopicPaths;
import java.net.InetSocketAddress;
import java.util.function.Predicate;
import javax.crypto.SecretKey;
import org.eclipse.californium.scandium.dtls.ConnectionId;
import org.eclipse.californium.scandium.dtls.HandshakeResultHandler;
import org.eclipse.californium.scandium.dtls.PskPublicInformation;
import org.eclipse.californium.scandium.dtls.PskSecretResult;
import org.eclipse.californium.scandium.dtls.pskstore.AdvancedPskStore;
import org.eclipse.californium.scandium.util.SecretUtil;
import org.eclipse.californium.scandium.util.ServerNames;
import org.jspecify.annotations.Nullable;

/** Gives Scandium the pre-shared key of an admitted peer, whose PSK identity is its Roost identity in lower-case hex. */
record KeysByName(PreSharedKeys keys, Predicate<Identity> admitted) implements AdvancedPskStore {
    @Override
    public PskSecretResult requestPskSecretResult(
            ConnectionId id,
            ServerNames names,
            PskPublicInformation name,
            String hmac,
            SecretKey otherSecret,
            byte[] seed,
            boolean extendedMasterSecret) {
        SecretKey key = TopicPaths.identity(name.getPublicInfoAsString())
                .flatMap(identity -> keys.find(identity).filter(found -> admitted.test(identity)))
                .map(bytes -> SecretUtil.create(bytes, PskSecretResult.ALGORITHM_PSK))
                .orElse(null);
        return new PskSecretResult(id, name, key);
    }

    @Override
    public boolean hasEcdhePskSupported() {
        return true;
    }

    @Override
    public @Nullable PskPublicInformation getIdentity(InetSocketAddress peer, ServerNames names) {
        return null;
    }

    @Override
    public void setResultHandler(HandshakeResultHandler unused) {}
}
