package dev.roost.radio.handshake;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.bouncycastle.util.Arrays.concatenate;

import dev.roost.verifier.Identity;
import java.util.stream.Stream;
import org.bouncycastle.crypto.bls.BLS12_381G2HashToCurve;
import org.bouncycastle.crypto.bls.BLS12_381G2Point;
import org.bouncycastle.crypto.bls.BLS12_381Pairing;
import org.bouncycastle.crypto.bls.Fp12Element;
import org.bouncycastle.crypto.hash2curve.HashToCurveProfile;
import org.bouncycastle.crypto.hash2curve.HashToEllipticCurve;
import org.bouncycastle.math.ec.ECPoint;
import org.bouncycastle.util.BigIntegers;

/** Sakai, Ohgishi and Kasahara's agreement on BLS12-381, with nodes in G1 and gateways in G2. */
final class Pairing {
    private static final String NODES = "ROOST1-NODE-with-BLS12381G1_XMD:SHA-256_SSWU_RO_";
    private static final String GATEWAYS = "ROOST1-GATEWAY-with-BLS12381G2_XMD:SHA-256_SSWU_RO_";
    private static final int FIELD_BYTES = 48;

    private Pairing() {}

    static ECPoint nodePoint(Identity node) {
        return HashToEllipticCurve.getInstance(HashToCurveProfile.BLS12_381_G1_XMD_SHA_256_SSWU_RO, NODES)
                .hashToCurve(node.toBytes())
                .normalize();
    }

    static BLS12_381G2Point gatewayPoint(Identity gateway) {
        return new BLS12_381G2HashToCurve(GATEWAYS.getBytes(US_ASCII)).hashToCurve(gateway.toBytes());
    }

    /** The twelve coefficients of the pairing, lowest first. */
    static byte[] secret(ECPoint node, BLS12_381G2Point gateway) {
        Fp12Element value = BLS12_381Pairing.pair(node, gateway);
        return concatenate(Stream.of(value.c0(), value.c1())
                .flatMap(sixth -> Stream.of(sixth.c0(), sixth.c1(), sixth.c2()))
                .flatMap(second -> Stream.of(second.c0(), second.c1()))
                .map(coefficient -> BigIntegers.asUnsignedByteArray(FIELD_BYTES, coefficient))
                .toArray(byte[][]::new));
    }
}
