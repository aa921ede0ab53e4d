package dev.roost.channel.edhoc;

import com.upokecenter.cbor.CBORObject;
import com.upokecenter.cbor.CBORType;
import dev.roost.channel.ChannelFailure;
import dev.roost.channel.Fault;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Cbor;
import dev.roost.verifier.internal.PublicPoint;
import java.util.Optional;

/**
 * A public key as EDHOC's transcript covers it.
 *
 * <p>A key that the other end knows is named by a {@code kid} of the 16 bytes of its Roost identity, and its credential
 * is then exactly this CWT Claims Set in deterministic CBOR, with no y for Ed25519:
 *
 * <pre>{8: {1: {1: kty, 2: identity, -1: crv, -2: x, -3: y}}}</pre>
 *
 * Any other claims set may be sent by value. Only its key counts: the identity is the hash of that key with no other
 * information, whatever its {@code kid} or subject say.
 *
 * @param encoded CRED_x, one CBOR item
 * @param reference how to name it without sending it
 * @param publicKey an uncompressed point on P-256, or 32 bytes
 * @param deviceKey the key with its identity; an X25519 key has none
 */
public record Credential(
        byte[] encoded,
        Optional<CredentialId> reference,
        KeyKind kind,
        byte[] publicKey,
        Optional<DeviceKey> deviceKey) {
    private static final int CONFIRMATION = 8;
    private static final int COSE_KEY = 1;
    private static final int KEY_TYPE = 1;
    private static final int KID = 2;
    private static final int CURVE = -1;
    private static final int X = -2;
    private static final int OKP = 1;
    private static final int X25519_CURVE = 4;

    /** The deterministic credential of a known key; empty if no suite has its curve. */
    public static Optional<Credential> of(DeviceKey key) {
        CBORObject coseKey = CBORObject.DecodeFromBytes(key.encoded())
                .Add(KID, key.identity().toBytes());
        CBORObject claims =
                CBORObject.NewMap().Add(CONFIRMATION, CBORObject.NewMap().Add(COSE_KEY, coseKey));
        return of(
                claims.EncodeToBytes(),
                Optional.of(CredentialId.kid(key.identity().toBytes())),
                key);
    }

    /** Reads any CWT Claims Set that confirms a COSE_Key, and checks that the key is sound. */
    public static Credential parse(byte[] claimsSet) throws ChannelFailure {
        try {
            CBORObject key =
                    mapIn(mapIn(Cbor.decode(claimsSet, "the credential", Reason.MALFORMED), CONFIRMATION), COSE_KEY);
            Optional<CredentialId> reference = bytesIn(key, KID).map(CredentialId::kid);
            if (CBORObject.FromObject(X25519_CURVE).equals(Cbor.get(key, CURVE))
                    && CBORObject.FromObject(OKP).equals(Cbor.get(key, KEY_TYPE))) {
                byte[] x = bytesIn(key, X)
                        .filter(bytes -> bytes.length == Suite.KEY_BYTES)
                        .orElseThrow(() -> unsupported("an X25519 key needs x in 32 bytes"));
                return new Credential(claimsSet, reference, KeyKind.X25519, x, Optional.empty());
            }
            return of(claimsSet, reference, DeviceKey.parse(key.EncodeToBytes(), new byte[0]))
                    .orElseThrow(() -> unsupported("no suite has the key's curve"));
        } catch (Refusal e) {
            throw unsupported(e.explanation());
        }
    }

    public Optional<Identity> identity() {
        return deviceKey.map(DeviceKey::identity);
    }

    private static Optional<Credential> of(byte[] encoded, Optional<CredentialId> reference, DeviceKey key) {
        PublicPoint point;
        try {
            point = PublicPoint.decode(key.encoded());
        } catch (Refusal e) {
            throw new IllegalStateException("a device's key always decodes", e);
        }
        return Optional.ofNullable(
                        switch (point.curve()) {
                            case ED25519 -> KeyKind.ED25519;
                            case P256 -> KeyKind.P256;
                            default -> null;
                        })
                .map(kind -> new Credential(encoded, reference, kind, point.raw(), Optional.of(key)));
    }

    private static CBORObject mapIn(CBORObject map, int label) throws ChannelFailure {
        CBORObject inner = Cbor.is(map, CBORType.Map) ? Cbor.get(map, label) : null;
        if (inner == null || !Cbor.is(inner, CBORType.Map)) {
            throw unsupported("the credential is not a claims set with a COSE_Key in its cnf (8)");
        }
        return inner;
    }

    private static Optional<byte[]> bytesIn(CBORObject map, int label) {
        return Optional.ofNullable(Cbor.get(map, label))
                .filter(item -> Cbor.is(item, CBORType.ByteString))
                .map(CBORObject::GetByteString);
    }

    private static ChannelFailure unsupported(String explanation) {
        return new ChannelFailure(Fault.UNSUPPORTED_CREDENTIAL, explanation);
    }
}
