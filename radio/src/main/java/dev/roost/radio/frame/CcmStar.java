package dev.roost.radio.frame;

import static org.bouncycastle.util.Arrays.concatenate;

import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import org.bouncycastle.crypto.InvalidCipherTextException;
import org.bouncycastle.crypto.engines.AESEngine;
import org.bouncycastle.crypto.modes.CCMBlockCipher;
import org.bouncycastle.crypto.modes.CCMModeCipher;
import org.bouncycastle.crypto.modes.CTRModeCipher;
import org.bouncycastle.crypto.modes.SICBlockCipher;
import org.bouncycastle.crypto.params.AEADParameters;
import org.bouncycastle.crypto.params.KeyParameter;
import org.bouncycastle.crypto.params.ParametersWithIV;

/** CCM* with AES-128 and nonces of 13 bytes: CCM, or with no tag its counter mode alone. */
final class CcmStar {
    private CcmStar() {}

    static byte[] seal(byte[] key, byte[] nonce, int tagBytes, byte[] associated, byte[] plaintext) {
        try {
            return run(true, key, nonce, tagBytes, associated, plaintext);
        } catch (InvalidCipherTextException e) {
            throw new IllegalStateException(e);
        }
    }

    static byte[] open(byte[] key, byte[] nonce, int tagBytes, byte[] associated, byte[] sealed) throws Dropped {
        try {
            return run(false, key, nonce, tagBytes, associated, sealed);
        } catch (InvalidCipherTextException e) {
            throw new Dropped(Drop.BAD_MIC, "the frame was changed, or protected with another key");
        }
    }

    private static byte[] run(boolean seal, byte[] key, byte[] nonce, int tagBytes, byte[] associated, byte[] input)
            throws InvalidCipherTextException {
        if (tagBytes == 0) {
            byte[] firstBlock = concatenate(new byte[] {1}, nonce, new byte[] {0, 1});
            CTRModeCipher cipher = SICBlockCipher.newInstance(AESEngine.newInstance());
            cipher.init(seal, new ParametersWithIV(new KeyParameter(key), firstBlock));
            byte[] output = new byte[input.length];
            cipher.processBytes(input, 0, input.length, output, 0);
            return output;
        }
        CCMModeCipher cipher = CCMBlockCipher.newInstance(AESEngine.newInstance());
        cipher.init(seal, new AEADParameters(new KeyParameter(key), 8 * tagBytes, nonce, associated));
        byte[] output = new byte[cipher.getOutputSize(input.length)];
        cipher.doFinal(output, cipher.processBytes(input, 0, input.length, output, 0));
        return output;
    }
}
