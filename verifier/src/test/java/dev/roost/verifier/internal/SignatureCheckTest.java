package dev.roost.verifier.internal;

import static dev.roost.verifier.Samples.ED25519;
import static dev.roost.verifier.Samples.device;
import static dev.roost.verifier.Samples.hex;
import static dev.roost.verifier.Samples.utf8;
import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigInteger;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import net.i2p.crypto.eddsa.math.GroupElement;
import net.i2p.crypto.eddsa.spec.EdDSANamedCurveTable;
import net.i2p.crypto.eddsa.spec.EdDSAParameterSpec;
import net.i2p.crypto.eddsa.spec.EdDSAPrivateKeySpec;
import org.bouncycastle.util.Arrays;
import org.bouncycastle.util.BigIntegers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every case goes to Bouncy Castle, and to ACCP wherever that is the one in use. */
class SignatureCheckTest {
    private static final EdDSAParameterSpec EDWARDS = EdDSANamedCurveTable.getByName("Ed25519");
    private static final BigInteger L =
            BigInteger.TWO.pow(252).add(new BigInteger("27742317777372353535851937790883648493"));
    private static final byte[] MESSAGE = utf8("a reading");
    private static final PublicPoint KEY = ED25519.secret().publicPoint();

    @ParameterizedTest
    @EnumSource(Curve.class)
    @EnabledOnOs(
            value = OS.LINUX,
            architectures = {"amd64", "aarch64"})
    void accpLoadsAndTakesEveryStrongCurve(Curve curve) {
        assertThat(SignatureCheck.fastestFor(curve)).hasToString(curve.isWeak() ? "Bouncy Castle" : "ACCP");
    }

    @ParameterizedTest
    @EnumSource(Curve.class)
    void validSignaturesPassAndAFlippedBitInAnyByteFails(Curve curve) {
        SigningKey key = device(curve, 6).secret();
        byte[] signature = key.sign(MESSAGE);

        for (int i = 0; i < signature.length; i++) {
            assertVerdict(false, key.publicPoint(), MESSAGE, flip(signature, i));
        }
        for (int i = 0; i < MESSAGE.length; i++) {
            assertVerdict(false, key.publicPoint(), flip(MESSAGE, i), signature);
        }
        assertVerdict(false, device(curve, 7).secret().publicPoint(), MESSAGE, signature);
        assertVerdict(false, new PublicPoint(curve, flip(key.publicPoint().raw(), 5)), MESSAGE, signature);
        assertVerdict(false, key.publicPoint(), MESSAGE, Arrays.append(signature, (byte) 0));
        // Last, so that an engine left in a bad state by the failures shows.
        for (byte[] message : List.of(MESSAGE, new byte[0], new byte[Limits.MESSAGE_BYTES])) {
            assertVerdict(true, key.publicPoint(), message, key.sign(message));
        }
    }

    @ParameterizedTest
    @EnumSource(names = "ED25519", mode = EnumSource.Mode.EXCLUDE)
    void ecdsaTakesHighAndLowSButNothingOutsideTheGroup(Curve curve) {
        SigningKey key = device(curve, 8).secret();
        byte[] signature = key.sign(MESSAGE);
        int width = signature.length / 2;
        BigInteger n = curve.parameters().getN();
        BigInteger r = new BigInteger(1, signature, 0, width);
        BigInteger s = new BigInteger(1, signature, width, width);

        assertVerdict(true, key.publicPoint(), MESSAGE, join(width, r, n.subtract(s)));
        for (BigInteger edge :
                List.of(BigInteger.ZERO, BigInteger.ONE, n.subtract(BigInteger.ONE), n, r.add(n), s.add(n))) {
            if (edge.bitLength() <= 8 * width) {
                assertVerdict(false, key.publicPoint(), MESSAGE, join(width, edge, s));
                assertVerdict(false, key.publicPoint(), MESSAGE, join(width, r, edge));
                assertVerdict(false, key.publicPoint(), MESSAGE, join(width, edge, edge));
            }
        }
    }

    @Test
    void ed25519RefusesSPlusAnyMultipleOfL() {
        byte[] signature = ED25519.secret().sign(MESSAGE);
        BigInteger s = fromLittleEndian(Arrays.copyOfRange(signature, 32, 64));

        for (BigInteger raised = s.add(L); raised.bitLength() <= 256; raised = raised.add(L)) {
            assertVerdict(false, KEY, MESSAGE, Arrays.concatenate(Arrays.copyOf(signature, 32), littleEndian(raised)));
        }
    }

    @ParameterizedTest
    @MethodSource("dev.roost.verifier.DeviceKeyTest#smallOrderPoints")
    void ed25519RefusesAnROfSmallOrderHoweverItIsSpelled(String point) throws Exception {
        assertVerdict(false, KEY, MESSAGE, signWith(hex(point), BigInteger.ZERO));
    }

    /** A verifier that multiplies by the cofactor would take these. */
    @Test
    void ed25519RefusesAnROfMixedOrder() throws Exception {
        BigInteger nonce = BigInteger.valueOf(123_456_789);
        GroupElement torsion = new GroupElement(
                EDWARDS.getCurve(), hex("26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05"));
        GroupElement r = EDWARDS.getB().scalarMultiply(littleEndian(nonce));

        for (int added = 0; added <= 8; added++) {
            assertVerdict(added % 8 == 0, KEY, MESSAGE, signWith(r.toByteArray(), nonce));
            r = r.add(torsion.toCached()).toP3();
        }
    }

    /** What the key's owner can make with an R of their choice. */
    private static byte[] signWith(byte[] r, BigInteger nonce) throws NoSuchAlgorithmException {
        BigInteger secret =
                fromLittleEndian(new EdDSAPrivateKeySpec(ED25519.secret().secret(), EDWARDS).geta());
        BigInteger hash = fromLittleEndian(
                MessageDigest.getInstance("SHA-512").digest(Arrays.concatenate(r, KEY.raw(), MESSAGE)));
        return Arrays.concatenate(
                r, littleEndian(nonce.add(hash.multiply(secret)).mod(L)));
    }

    private static void assertVerdict(boolean expected, PublicPoint key, byte[] message, byte[] signature) {
        for (SignatureCheck check : List.of(BouncyCastleCheck.INSTANCE, SignatureCheck.fastestFor(key.curve()))) {
            assertThat(check.verifies(key, message, signature))
                    .as("%s on %s", check, HexFormat.of().formatHex(signature))
                    .isEqualTo(expected);
        }
    }

    private static byte[] flip(byte[] bytes, int index) {
        byte[] flipped = bytes.clone();
        flipped[index] ^= (byte) (1 << (index % 8));
        return flipped;
    }

    private static byte[] join(int width, BigInteger r, BigInteger s) {
        return Arrays.concatenate(BigIntegers.asUnsignedByteArray(width, r), BigIntegers.asUnsignedByteArray(width, s));
    }

    private static byte[] littleEndian(BigInteger number) {
        return Arrays.reverse(BigIntegers.asUnsignedByteArray(32, number));
    }

    private static BigInteger fromLittleEndian(byte[] bytes) {
        return new BigInteger(1, Arrays.reverse(bytes));
    }
}
