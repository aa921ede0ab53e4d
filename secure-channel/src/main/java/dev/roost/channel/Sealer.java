package dev.roost.channel;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.bouncycastle.util.Arrays.concatenate;

import java.security.GeneralSecurityException;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.Optional;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Encrypts secrets for storage with AES-256-GCM under a gateway key. The stored form is the byte 1, a random nonce of
 * 12 bytes, the ciphertext and a tag of 16 bytes.
 */
public final class Sealer {
    public static final int TAG_BITS = 128;

    private static final byte[] VERSION = {1};
    private static final int NONCE_BYTES = 12;
    private static final int HEADER_BYTES = 1 + NONCE_BYTES;
    private static final SecureRandom RANDOM = new SecureRandom();

    private final Gcm key;

    /** One AES key, wherever it is. */
    public interface Gcm {
        /** The mode is {@link Cipher#ENCRYPT_MODE} or {@link Cipher#DECRYPT_MODE}. */
        byte[] run(int mode, byte[] nonce, byte[] associated, byte[] input) throws GeneralSecurityException;
    }

    public Sealer(Gcm key) {
        this.key = key;
    }

    /** Derives the key from a lasting secret, so that whatever carries that secret carries this key too. */
    public static Sealer derivedFrom(byte[] secret) {
        byte[] derived = Hkdf.expand(Hkdf.extract(new byte[32], secret), "roost1 sealing key".getBytes(US_ASCII), 32);
        SecretKeySpec key = new SecretKeySpec(derived, "AES");
        return new Sealer((mode, nonce, associated, input) -> {
            Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
            cipher.init(mode, key, new GCMParameterSpec(TAG_BITS, nonce));
            cipher.updateAAD(associated);
            return cipher.doFinal(input);
        });
    }

    /** The label says whose secret this is, so that it cannot be moved to another row. */
    public byte[] seal(byte[] secret, byte[] label) {
        byte[] nonce = new byte[NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        try {
            return concatenate(VERSION, nonce, key.run(Cipher.ENCRYPT_MODE, nonce, label, secret));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("the sealing key cannot be used", e);
        }
    }

    /** Empty if the bytes were changed, or sealed with another key or label. */
    public Optional<byte[]> unseal(byte[] sealed, byte[] label) {
        if (sealed.length < HEADER_BYTES + TAG_BITS / 8 || sealed[0] != VERSION[0]) {
            return Optional.empty();
        }
        byte[] nonce = Arrays.copyOfRange(sealed, 1, HEADER_BYTES);
        try {
            return Optional.of(key.run(
                    Cipher.DECRYPT_MODE, nonce, label, Arrays.copyOfRange(sealed, HEADER_BYTES, sealed.length)));
        } catch (AEADBadTagException e) {
            return Optional.empty();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("the sealing key cannot be used", e);
        }
    }
}
