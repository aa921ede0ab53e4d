package dev.roost.radio;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.roost.channel.IdentityKey;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.SigningKey;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the radio's tests share. */
public final class Samples {
    private Samples() {}

    public static byte[] hex(String text) {
        return HexFormat.of().parseHex(text.replace(" ", ""));
    }

    public static byte[] bytes(int length) {
        byte[] bytes = new byte[length];
        new Random(length).nextBytes(bytes);
        return bytes;
    }

    public static byte[] flipped(byte[] bytes, int index, int mask) {
        byte[] copy = bytes.clone();
        copy[index] ^= (byte) mask;
        return copy;
    }

    public static IdentityKey newKey(Curve curve) {
        return IdentityKey.of(SigningKey.generate(curve));
    }

    public static String manual() throws IOException {
        return Files.readString(Path.of("../docs/radio.md"));
    }

    public static void assertDropped(Drop reason, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        Dropped.class,
                        dropped -> assertThat(dropped.reason())
                                .as(dropped.getMessage())
                                .isEqualTo(reason));
    }
}
