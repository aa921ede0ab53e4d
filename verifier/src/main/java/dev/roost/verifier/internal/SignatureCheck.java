package dev.roost.verifier.internal;

import com.amazon.corretto.crypto.provider.AmazonCorrettoCryptoProvider;
import java.math.BigInteger;
import java.util.Arrays;

/** A library that verifies signatures. Given validated keys, all of them accept and refuse the same inputs. */
public abstract sealed class SignatureCheck permits CorrettoCheck, BouncyCastleCheck {
    private static final byte[] NEUTRAL_POINT = Arrays.copyOf(new byte[] {1}, 32);
    private static final boolean CORRETTO_LOADED = correttoLoads();

    /** ACCP where its native code loads and knows the curve, and Bouncy Castle elsewhere. */
    public static SignatureCheck fastestFor(Curve curve) {
        return CORRETTO_LOADED && !curve.isWeak() ? CorrettoCheck.INSTANCE : BouncyCastleCheck.INSTANCE;
    }

    /** An application may leave ACCP's jar out altogether. */
    private static boolean correttoLoads() {
        try {
            return AmazonCorrettoCryptoProvider.INSTANCE.getLoadingError() == null;
        } catch (LinkageError absent) {
            return false;
        }
    }

    /** The signature is R and S for Ed25519, or r and s at the width of the group's order. */
    public final boolean verifies(PublicPoint key, byte[] message, byte[] signature) {
        if (signature.length != key.curve().signatureBytes()) {
            return false;
        }
        if (key.curve() == Curve.ED25519) {
            // No signer produces a neutral R, and the libraries would disagree about it.
            return !Arrays.equals(signature, 0, 32, NEUTRAL_POINT, 0, 32) && verifiesEd25519(key, message, signature);
        }
        int width = signature.length / 2;
        BigInteger order = key.curve().parameters().getN();
        BigInteger r = new BigInteger(1, signature, 0, width);
        BigInteger s = new BigInteger(1, signature, width, width);
        return r.signum() > 0 && s.signum() > 0 && r.max(s).compareTo(order) < 0 && verifiesEcdsa(key, message, r, s);
    }

    abstract boolean verifiesEd25519(PublicPoint key, byte[] message, byte[] signature);

    abstract boolean verifiesEcdsa(PublicPoint key, byte[] message, BigInteger r, BigInteger s);
}
