package dev.roost.channel.edhoc;

import static org.bouncycastle.util.Arrays.concatenate;

import dev.roost.channel.AesCcm;
import dev.roost.channel.ChannelFailure;
import dev.roost.channel.Fault;
import dev.roost.channel.Hkdf;
import dev.roost.channel.KeyHandle;
import java.security.MessageDigest;
import org.bouncycastle.util.Bytes;

/** A point in the key schedule (RFC 9528, section 4): the latest pseudorandom key and transcript hash. */
record Schedule(byte[] key, byte[] transcript) {
    static final int HASH_BYTES = 32;

    private static final int KEYSTREAM_2 = 0;
    private static final int K_3 = 3;
    private static final int K_4 = 8;

    /** PRK_2e with TH_2. */
    static Schedule start(byte[] message1, byte[] responderKey, byte[] sharedSecret) {
        byte[] transcript = Hkdf.sha256(Items.encode(responderKey, Hkdf.sha256(message1)));
        return new Schedule(Hkdf.extract(transcript, sharedSecret), transcript);
    }

    /** Refuses the all-zero secret that a point of small order gives. */
    static byte[] agree(KeyHandle own, byte[] peer) throws ChannelFailure {
        byte[] secret = own.agree(peer);
        if (MessageDigest.isEqual(secret, new byte[secret.length])) {
            throw new ChannelFailure(Fault.MALFORMED, "the peer's key has small order");
        }
        return secret;
    }

    static byte[] derive(byte[] key, int label, byte[] context, int length) {
        return Hkdf.expand(key, Items.encode(label, context, length), length);
    }

    byte[] derive(int label, int length) {
        return derive(key, label, transcript, length);
    }

    /** Mixes in the secret of a static key. */
    Schedule mix(int saltLabel, byte[] sharedSecret) {
        return new Schedule(Hkdf.extract(derive(saltLabel, HASH_BYTES), sharedSecret), transcript);
    }

    Schedule after(byte[] plaintext, Credential sender) {
        return new Schedule(
                key, Hkdf.sha256(concatenate(Items.encode((Object) transcript), plaintext, sender.encoded())));
    }

    /** Encrypts or decrypts message_2. */
    byte[] mask(byte[] text) {
        byte[] masked = derive(KEYSTREAM_2, text.length);
        Bytes.xorTo(text.length, text, masked);
        return masked;
    }

    byte[] seal3(byte[] plaintext) {
        return seal(K_3, plaintext);
    }

    byte[] open3(byte[] message) throws ChannelFailure {
        return open(K_3, Items.onlyBytes(message, "message_3"));
    }

    byte[] seal4(byte[] plaintext) {
        return seal(K_4, plaintext);
    }

    byte[] open4(byte[] message) throws ChannelFailure {
        return open(K_4, Items.onlyBytes(message, "message_4"));
    }

    /** Each IV's label follows its key's. */
    private byte[] seal(int label, byte[] plaintext) {
        return Items.encode((Object) AesCcm.encrypt(
                derive(label, AesCcm.KEY_BYTES), derive(label + 1, AesCcm.NONCE_BYTES), transcript, plaintext));
    }

    private byte[] open(int label, byte[] ciphertext) throws ChannelFailure {
        return AesCcm.decrypt(
                derive(label, AesCcm.KEY_BYTES), derive(label + 1, AesCcm.NONCE_BYTES), transcript, ciphertext);
    }
}
