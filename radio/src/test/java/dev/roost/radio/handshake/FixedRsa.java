package dev.roost.radio.handshake;

import java.math.BigInteger;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyPair;
import java.security.spec.RSAPrivateKeySpec;
import java.security.spec.RSAPublicKeySpec;

/** An RSA key of the right size from two primes that anyone can guess, which saves the tests a search for good ones. */
public final class FixedRsa {
    static final KeyPair PAIR = pair(prime(13, 321), prime(15, 1637));
    public static final RsaKey KEY = new RsaKey(PAIR);

    private FixedRsa() {}

    private static BigInteger prime(int top, int offset) {
        return BigInteger.valueOf(top).shiftLeft(1532).add(BigInteger.valueOf(offset));
    }

    private static KeyPair pair(BigInteger p, BigInteger q) {
        BigInteger e = BigInteger.valueOf(65_537);
        BigInteger d = e.modInverse(p.subtract(BigInteger.ONE).multiply(q.subtract(BigInteger.ONE)));
        try {
            KeyFactory factory = KeyFactory.getInstance("RSA");
            return new KeyPair(
                    factory.generatePublic(new RSAPublicKeySpec(p.multiply(q), e)),
                    factory.generatePrivate(new RSAPrivateKeySpec(p.multiply(q), d)));
        } catch (GeneralSecurityException failure) {
            throw new AssertionError(failure);
        }
    }
}
