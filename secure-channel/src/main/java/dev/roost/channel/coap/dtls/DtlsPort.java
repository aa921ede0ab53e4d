package dev.roost.channel.coap.dtls;

import com.google.common.primitives.Ints;
import dev.roost.channel.GatewayKeys;
import dev.roost.channel.PreSharedKeys;
import dev.roost.coap.RefusalListener;
import dev.roost.coap.SecurePort;
import dev.roost.registry.Handshakes;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Channel;
import dev.roost.verifier.internal.Protection;
import dev.roost.verifier.internal.TopicPaths;
import java.net.InetSocketAddress;
import java.security.Principal;
import java.security.PublicKey;
import java.security.cert.X509Certificate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import org.eclipse.californium.elements.Connector;
import org.eclipse.californium.elements.EndpointContext;
import org.eclipse.californium.elements.auth.AdditionalInfo;
import org.eclipse.californium.elements.auth.ExtensiblePrincipal;
import org.eclipse.californium.elements.auth.PreSharedKeyIdentity;
import org.eclipse.californium.elements.config.CertificateAuthenticationMode;
import org.eclipse.californium.elements.config.Configuration;
import org.eclipse.californium.elements.config.SystemConfig;
import org.eclipse.californium.elements.util.Filter;
import org.eclipse.californium.scandium.DTLSConnector;
import org.eclipse.californium.scandium.config.DtlsConfig;
import org.eclipse.californium.scandium.config.DtlsConnectorConfig;
import org.eclipse.californium.scandium.dtls.SignatureAndHashAlgorithm;
import org.eclipse.californium.scandium.dtls.cipher.XECDHECryptography.SupportedGroup;
import org.jspecify.annotations.Nullable;

/** The gateway's end of DTLS. Sessions are in memory: after a restart, a peer shakes hands again. */
public final class DtlsPort implements SecurePort {
    private static final String IDENTITY = "identity";
    private static final int CONNECTION_ID_BYTES = 6;
    private static final int WAITING_RECORDS = 2048;

    /** What a handshake holds until it ends; a session takes less. */
    private static final int HANDSHAKE_BYTES = 16 << 10;

    private final List<DTLSConnector> connectors = new CopyOnWriteArrayList<>();
    private final OwnKeys own;
    private final Handshakes handshakes;
    private final PreSharedKeys preShared;
    private final RefusalListener refusals;

    /** With a chain for the gateway's P-256 key, it also speaks X.509. */
    public DtlsPort(
            GatewayKeys keys,
            List<X509Certificate> chain,
            Handshakes handshakes,
            PreSharedKeys preShared,
            RefusalListener refusals) {
        own = new OwnKeys(keys, chain);
        this.handshakes = handshakes;
        this.preShared = preShared;
        this.refusals = refusals;
    }

    @Override
    public Connector open(InetSocketAddress address) {
        Sessions sessions = new Sessions(handshakes, refusals);
        DTLSConnector connector = new DTLSConnector(DtlsConnectorConfig.builder(configuration())
                .setAddress(address)
                .setCertificateIdentityProvider(own)
                .setAdvancedCertificateVerifier(new KeyCheck(own.getSupportedCertificateTypes(), handshakes::vet))
                .setAdvancedPskStore(new KeysByName(preShared, handshakes::admits))
                .setApplicationLevelInfoSupplier((peer, unused) -> identify(peer))
                .setSessionListener(sessions)
                .setDatagramFilter(sessions)
                .build());
        connector.setAlertHandler(sessions);
        connectors.removeIf(old -> !old.isRunning());
        connectors.add(connector);
        return connector;
    }

    private static Configuration configuration() {
        return new Configuration(SystemConfig.DEFINITIONS, DtlsConfig.DEFINITIONS)
                .set(DtlsConfig.DTLS_ROLE, DtlsConfig.DtlsRole.SERVER_ONLY)
                .set(DtlsConfig.DTLS_CLIENT_AUTHENTICATION_MODE, CertificateAuthenticationMode.NEEDED)
                .set(DtlsConfig.DTLS_CONNECTION_ID_LENGTH, CONNECTION_ID_BYTES)
                .setAsList(DtlsConfig.DTLS_CURVES, SupportedGroup.X25519, SupportedGroup.secp256r1)
                .setAsList(
                        DtlsConfig.DTLS_SIGNATURE_AND_HASH_ALGORITHMS,
                        SignatureAndHashAlgorithm.SHA256_WITH_ECDSA,
                        SignatureAndHashAlgorithm.INTRINSIC_WITH_ED25519)
                .set(DtlsConfig.DTLS_RECOMMENDED_SIGNATURE_AND_HASH_ALGORITHMS_ONLY, false)
                .set(DtlsConfig.DTLS_RECEIVER_THREAD_COUNT, 1)
                .set(DtlsConfig.DTLS_RECEIVE_BUFFER_SIZE, 4 << 20)
                .set(DtlsConfig.DTLS_MAX_PENDING_INBOUND_JOBS, WAITING_RECORDS)
                .set(
                        DtlsConfig.DTLS_MAX_CONNECTIONS,
                        Ints.saturatedCast(Runtime.getRuntime().maxMemory() / 4 / HANDSHAKE_BYTES))
                // Only when the table is full does a silent session make room.
                .set(DtlsConfig.DTLS_STALE_CONNECTION_THRESHOLD, 2, TimeUnit.MINUTES);
    }

    private static AdditionalInfo identify(Principal peer) {
        try {
            Optional<PublicKey> key = RawKeys.of(peer);
            return AdditionalInfo.from(Map.of(
                    IDENTITY,
                    key.isPresent()
                            ? RawKeys.read(key.get()).identity()
                            : Identity.parse(((PreSharedKeyIdentity) peer).getIdentity())));
        } catch (Refusal e) {
            throw new IllegalStateException("the handshake has checked this key", e);
        }
    }

    @Override
    public Optional<Channel> channelOf(EndpointContext source) {
        return identityOf(source.getPeerIdentity()).map(peer -> new Channel(Protection.DTLS, peer));
    }

    static Optional<Identity> identityOf(@Nullable Principal peer) {
        return peer instanceof ExtensiblePrincipal<?> known
                ? Optional.ofNullable(known.getExtendedInfo().get(IDENTITY, Identity.class))
                : Optional.empty();
    }

    /** A handshake that has already fetched its pre-shared key has only the name so far. */
    private static Optional<Identity> claimOf(Principal peer) {
        return peer instanceof PreSharedKeyIdentity named ? TopicPaths.identity(named.getIdentity()) : identityOf(peer);
    }

    /** Ends a peer's sessions, also those that it could resume or is about to complete. */
    public void end(Identity identity) {
        for (DTLSConnector connector : connectors) {
            if (connector.isRunning()) {
                var unused = connector.startTerminateConnectionsForPrincipal(
                        (Filter<Principal>) peer -> claimOf(peer).equals(Optional.of(identity)));
            }
        }
    }
}
