package dev.roost.channel;

import static org.bouncycastle.util.Arrays.concatenate;

import com.upokecenter.cbor.CBORObject;
import java.util.HexFormat;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.modes.CCMBlockCipher;
import org.bouncycastle.crypto.modes.CCMModeCipher;
import org.bouncycastle.crypto.params.AEADParameters;
import org.bouncycastle.crypto.params.KeyParameter;

/** COSE's AES-CCM-16-64-128 (algorithm 10), which OSCORE and both EDHOC suites use. */
public final class AesCcm {
    public static final int ALGORITHM = 10;
    public static final int KEY_BYTES = 16;
    public static final int NONCE_BYTES = 13;
    public static final int TAG_BYTES = 8;

    /** The array ["Encrypt0", h'', and then the external data]. */
    private static final byte[] ENCRYPT0 = HexFormat.of().parseHex("8368456e63727970743040");

    private AesCcm() {}

    /** The ciphertext of a COSE_Encrypt0 with no protected header. */
    public static byte[] encrypt(byte[] key, byte[] nonce, byte[] externalData, byte[] plaintext) {
        try {
            return run(true, key, nonce, externalData, plaintext);
        } catch (InvalidCipherTextException e) {
            throw new IllegalStateException(e);
        }
    }

    public static byte[] decrypt(byte[] key, byte[] nonce, byte[] externalData, byte[] ciphertext)
            throws ChannelFailure {
        try {
            return run(false, key, nonce, externalData, ciphertext);
        } catch (InvalidCipherTextException e) {
            throw new ChannelFailure(Fault.BAD_TAG, "decryption failed");
        }
    }

    private static byte[] run(boolean encrypt, byte[] key, byte[] nonce, byte[] externalData, byte[] input)
            throws InvalidCipherTextException {
        byte[] associated =
                concatenate(ENCRYPT0, CBORObject.FromObject(externalData).EncodeToBytes());
        CCMModeCipher cipher = CCMBlockCipher.newInstance(AESEngine.newInstance());
        cipher.init(encrypt, new AEADParameters(new KeyParameter(key), 8 * TAG_BYTES, nonce, associated));
        byte[] output = new byte[cipher.getOutputSize(input.length)];
        cipher.doFinal(output, cipher.processBytes(input, 0, input.length, output, 0));
        return output;
    }
}
