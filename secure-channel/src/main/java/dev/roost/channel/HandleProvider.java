package dev.roost.channel;

import static org.bouncycastle.util.Arrays.concatenate;

import dev.roost.store.StoreException;
import dev.roost.verifier.internal.Curve;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.InvalidKeyException;
import java.security.InvalidParameterException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.NoSuchAlgorithmException;
import java.security.PrivateKey;
import java.security.Provider;
import java.security.PublicKey;
import java.security.Security;
import java.security.Signature;
import java.security.SignatureException;
import java.security.SignatureSpi;
import java.security.spec.X509EncodedKeySpec;
import java.util.HexFormat;
import java.util.List;
import org.bouncycastle.crypto.ec.CustomNamedCurves;
import org.bouncycastle.crypto.signers.StandardDSAEncoding;
import org.jspecify.annotations.Nullable;

/**
 * Lets a library that signs through JCA, as Scandium does, use a {@link KeyHandle}. Such a library keeps one {@link
 * Signature} for signing and verifying, so this provider must come first, and passes all other work on to SunEC.
 */
public final class HandleProvider extends Provider {
    private static final long serialVersionUID = 1;
    private static final String ECDSA = "SHA256withECDSA";

    private HandleProvider() {
        super("RoostKeyHandles", "1", "Signatures by keys that cannot be read");
        // Scandium asks for Ed25519 by its object identifier.
        for (String algorithm : List.of(ECDSA, "Ed25519", "OID.1.3.101.112")) {
            putService(new Service(this, "Signature", algorithm, Engine.class.getName(), null, null) {
                @Override
                public Object newInstance(@Nullable Object parameter) throws NoSuchAlgorithmException {
                    return new Engine(Signature.getInstance(algorithm, Security.getProvider("SunEC")));
                }
            });
        }
    }

    /**
     * Installs the provider in this process. Call it before the library makes its first signature. Scandium's own check
     * of a key pair needs another hash, so turn that off with {@code setVerifyKeyPair(false)}.
     */
    public static KeyPair keyPairOf(IdentityKey key) {
        Security.insertProviderAt(new HandleProvider(), 1);
        boolean edwards = key.curve() == Curve.ED25519;
        String algorithm = edwards ? "EdDSA" : "EC";
        // A SubjectPublicKeyInfo up to its point.
        byte[] head = HexFormat.of()
                .parseHex(
                        edwards ? "302a300506032b6570032100" : "3059301306072a8648ce3d020106082a8648ce3d030107034200");
        try {
            return new KeyPair(
                    KeyFactory.getInstance(algorithm)
                            .generatePublic(new X509EncodedKeySpec(
                                    concatenate(head, key.publicPoint().raw()))),
                    new Opaque(algorithm, key));
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException("not a key on Ed25519 or P-256", e);
        }
    }

    private record Opaque(String getAlgorithm, IdentityKey key) implements PrivateKey {
        @Override
        public @Nullable String getFormat() {
            return null;
        }

        @Override
        public byte @Nullable [] getEncoded() {
            return null;
        }
    }

    private static final class Engine extends SignatureSpi {
        private final Signature ordinary;
        private final ByteArrayOutputStream message = new ByteArrayOutputStream();
        private @Nullable IdentityKey held;

        Engine(Signature ordinary) {
            this.ordinary = ordinary;
        }

        @Override
        protected void engineInitVerify(PublicKey key) throws InvalidKeyException {
            held = null;
            ordinary.initVerify(key);
        }

        @Override
        protected void engineInitSign(PrivateKey key) throws InvalidKeyException {
            held = null;
            message.reset();
            if (!(key instanceof Opaque opaque)) {
                ordinary.initSign(key, appRandom);
            } else if (ordinary.getAlgorithm().equals(ECDSA) == (opaque.key.curve() == Curve.P256)) {
                held = opaque.key;
            } else {
                throw new InvalidKeyException(
                        "a key on " + opaque.key.curve() + " cannot do " + ordinary.getAlgorithm());
            }
        }

        @Override
        protected void engineUpdate(byte next) throws SignatureException {
            engineUpdate(new byte[] {next}, 0, 1);
        }

        @Override
        protected void engineUpdate(byte[] bytes, int offset, int length) throws SignatureException {
            if (held == null) {
                ordinary.update(bytes, offset, length);
            } else {
                message.write(bytes, offset, length);
            }
        }

        @Override
        protected byte[] engineSign() throws SignatureException {
            if (held == null) {
                return ordinary.sign();
            }
            try {
                byte[] signature = held.handle().sign(message.toByteArray());
                if (held.curve() == Curve.ED25519) {
                    return signature;
                }
                return StandardDSAEncoding.INSTANCE.encode(
                        CustomNamedCurves.getByName("secp256r1").getN(),
                        new BigInteger(1, signature, 0, 32),
                        new BigInteger(1, signature, 32, 32));
            } catch (IOException | StoreException e) {
                throw new SignatureException(e);
            } finally {
                message.reset();
            }
        }

        @Override
        protected boolean engineVerify(byte[] signature) throws SignatureException {
            return ordinary.verify(signature);
        }

        @Override
        @SuppressWarnings("deprecation")
        protected void engineSetParameter(String name, Object value) {
            throw new InvalidParameterException(name);
        }

        @Override
        @SuppressWarnings("deprecation")
        protected Object engineGetParameter(String name) {
            throw new InvalidParameterException(name);
        }
    }
}
