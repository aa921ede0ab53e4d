package dev.roost.radio.handshake;

import dev.roost.radio.Dropped;
import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.Key;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.SecureRandom;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.MGF1ParameterSpec;
import java.security.spec.RSAKeyGenParameterSpec;
import java.security.spec.RSAPublicKeySpec;
import javax.crypto.Cipher;
import javax.crypto.spec.OAEPParameterSpec;
import javax.crypto.spec.PSource;
import org.bouncycastle.util.BigIntegers;

/** The key to which initiators encrypt their secret. The responder's signature vouches for it in each handshake. */
public final class RsaKey implements KeyShare {
    private static final int BITS = 3072;
    private static final int BYTES = BITS / 8;
    private static final int SECRET_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final KeyPair pair;

    RsaKey(KeyPair pair) {
        this.pair = pair;
    }

    /** Takes a second or more. */
    public static RsaKey generate() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(new RSAKeyGenParameterSpec(BITS, RSAKeyGenParameterSpec.F4));
            return new RsaKey(generator.generateKeyPair());
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Java has no RSA", e);
        }
    }

    static byte[] newSecret() {
        byte[] secret = new byte[SECRET_BYTES];
        RANDOM.nextBytes(secret);
        return secret;
    }

    static byte[] encrypt(byte[] modulus, byte[] secret) throws Dropped {
        BigInteger number = new BigInteger(1, modulus);
        if (modulus.length != BYTES || number.bitLength() != BITS || !number.testBit(0)) {
            throw FlightReader.bad("the modulus is not an odd number of 3072 bits");
        }
        try {
            Key key = KeyFactory.getInstance("RSA")
                    .generatePublic(new RSAPublicKeySpec(number, RSAKeyGenParameterSpec.F4));
            return oaep(Cipher.ENCRYPT_MODE, key, secret);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Java has no RSA-OAEP", e);
        }
    }

    @Override
    public byte[] publicPart() {
        return BigIntegers.asUnsignedByteArray(BYTES, ((RSAPublicKey) pair.getPublic()).getModulus());
    }

    /** Bad padding gives a random secret, so that it fails at FINISHED like anything else and tells the sender nothing. */
    @Override
    public byte[] secret(byte[] ciphertext) throws Dropped {
        if (ciphertext.length != BYTES) {
            throw FlightReader.bad("the encrypted secret has " + ciphertext.length + " bytes, not " + BYTES);
        }
        byte[] substitute = newSecret();
        try {
            byte[] secret = oaep(Cipher.DECRYPT_MODE, pair.getPrivate(), ciphertext);
            return secret.length == SECRET_BYTES ? secret : substitute;
        } catch (GeneralSecurityException e) {
            return substitute;
        }
    }

    private static byte[] oaep(int mode, Key key, byte[] input) throws GeneralSecurityException {
        Cipher cipher = Cipher.getInstance("RSA/ECB/OAEPPadding");
        cipher.init(
                mode,
                key,
                new OAEPParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA256, PSource.PSpecified.DEFAULT));
        return cipher.doFinal(input);
    }
}
