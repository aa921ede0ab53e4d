package dev.roost.verifier.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.verifier.Refusal;
import java.math.BigInteger;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.bouncycastle.util.BigIntegers;

class WindowPropertiesTest {
    @Property(seed = "1", tries = 20_000)
    void theWindowFollowsTheProtocolsTable(
            @ForAll @LongRange(min = 0, max = Window.MAX_SEQUENCE) long last,
            @ForAll("sizes") long size,
            @ForAll @IntRange(min = 1, max = 8) int width,
            @ForAll @IntRange(min = 0, max = 3) int landmark,
            @ForAll @IntRange(min = -2, max = 2) int offset,
            @ForAll long anywhere) {
        BigInteger modulus = BigInteger.ONE.shiftLeft(8 * width);
        long near =
                List.of(0L, size, modulus.shiftRight(1).longValue(), anywhere).get(landmark);
        BigInteger received = BigInteger.valueOf(last + near + offset).mod(modulus);

        String outcome;
        try {
            outcome = Long.toString(
                    new Window(size).expand(CarriedNumber.of(BigIntegers.asUnsignedByteArray(width, received)), last));
        } catch (Refusal refusal) {
            outcome = refusal.reason().toString();
        }

        assertThat(outcome).isEqualTo(model(received, BigInteger.valueOf(last), BigInteger.valueOf(size), modulus));
    }

    @Provide
    Arbitrary<Long> sizes() {
        return Arbitraries.oneOf(
                Arbitraries.longs().between(1, 2000), Arbitraries.longs().between(1, Window.MAX_SEQUENCE));
    }

    private static String model(BigInteger received, BigInteger last, BigInteger size, BigInteger modulus) {
        BigInteger d = received.subtract(last).mod(modulus);
        if (d.compareTo(size) <= 0) {
            return last.add(d).bitLength() > 53 ? "malformed" : last.add(d).toString();
        }
        return d.shiftLeft(1).compareTo(modulus) >= 0 ? "replay" : "out-of-window";
    }
}
