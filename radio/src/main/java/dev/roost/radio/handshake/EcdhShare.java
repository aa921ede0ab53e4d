package dev.roost.radio.handshake;

import dev.roost.channel.IdentityKey;
import dev.roost.channel.KeyHandle;
import dev.roost.channel.edhoc.X25519Key;
import dev.roost.radio.Dropped;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.PublicPoint;
import dev.roost.verifier.internal.SigningKey;
import java.security.MessageDigest;
import java.security.SecureRandom;
import org.bouncycastle.math.ec.rfc7748.X25519;

/** The key pair of one handshake: X25519 beside Ed25519 identities, P-256 beside P-256 ones. */
record EcdhShare(Curve signing, byte[] publicPart, KeyHandle handle) implements KeyShare {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final byte UNCOMPRESSED = 4;

    static EcdhShare generate(Curve signing) {
        if (signing == Curve.P256) {
            IdentityKey key = IdentityKey.of(SigningKey.generate(Curve.P256));
            return new EcdhShare(signing, key.publicPoint().raw(), key.handle());
        }
        byte[] secret = new byte[X25519.SCALAR_SIZE];
        X25519.generatePrivateKey(RANDOM, secret);
        X25519Key key = new X25519Key(secret);
        return new EcdhShare(signing, key.publicKey(), key);
    }

    @Override
    public byte[] secret(byte[] peerPart) throws Dropped {
        if (peerPart.length != publicPart.length || (signing == Curve.P256 && peerPart[0] != UNCOMPRESSED)) {
            throw FlightReader.bad("the ECDH key has the wrong form");
        }
        if (signing == Curve.P256) {
            try {
                new PublicPoint(Curve.P256, peerPart).validate();
            } catch (Refusal e) {
                throw FlightReader.bad(e.explanation());
            }
        }
        byte[] secret = handle.agree(peerPart);
        if (MessageDigest.isEqual(secret, new byte[secret.length])) {
            throw FlightReader.bad("the ECDH key has a small order");
        }
        return secret;
    }
}
