package dev.roost.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.primitives.Bytes;
import dev.roost.verifier.Refusal;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.regex.Pattern;

/**
 * One parser under test. Its seeds are inputs that it accepts.
 *
 * @param refusal the only exception that bad input may cause
 */
public record Parser(String name, Class<? extends Exception> refusal, Check<byte[]> check, List<byte[]> seeds) {
    private static final Pattern FIT_TO_SEND = Pattern.compile("[a-z-]+: [ -~]{1,300}");

    /** Parses, and asserts what must hold for whatever is accepted. */
    public interface Check<T> {
        void accept(T input) throws Exception;
    }

    /** The refusal of a parser that has none. */
    public static final class Never extends Exception {}

    public static Parser ofBytes(
            String name, Class<? extends Exception> refusal, Check<byte[]> check, byte[]... seeds) {
        return new Parser(name, refusal, check, List.of(seeds));
    }

    public static Parser ofText(String name, Class<? extends Exception> refusal, Check<String> check, String... seeds) {
        return new Parser(
                name,
                refusal,
                input -> check.accept(new String(input, UTF_8)),
                Arrays.stream(seeds).map(Samples::utf8).toList());
    }

    /** The input is a series of datagrams or frames, each after a byte with its length. */
    @SafeVarargs
    public static Parser ofSeries(
            String name, Class<? extends Exception> refusal, Check<List<byte[]>> check, List<byte[]>... seeds) {
        return new Parser(
                name,
                refusal,
                input -> check.accept(split(input)),
                Arrays.stream(seeds).map(Parser::join).toList());
    }

    private static List<byte[]> split(byte[] input) {
        List<byte[]> parts = new ArrayList<>();
        for (ByteBuffer rest = ByteBuffer.wrap(input); rest.hasRemaining(); ) {
            byte[] part = new byte[Math.min(Byte.toUnsignedInt(rest.get()), rest.remaining())];
            rest.get(part);
            parts.add(part);
        }
        return parts;
    }

    private static byte[] join(List<byte[]> parts) {
        return parts.stream()
                .reduce(new byte[0], (joined, part) -> Bytes.concat(joined, new byte[] {(byte) part.length}, part));
    }

    /** The input is a file of that name, alone in a folder. */
    public static Parser ofFile(String name, Class<? extends Exception> refusal, Check<Path> check, byte[]... seeds) {
        return ofBytes(
                name,
                refusal,
                input -> {
                    Path folder = Files.createTempDirectory("roost-fuzz-");
                    try {
                        check.accept(Files.write(folder.resolve(name), input));
                    } finally {
                        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
                    }
                },
                seeds);
    }

    /** For Uri-Query options, which are written with {@code &} between them. */
    public static Parser ofQuery(String name, Check<List<String>> check, String... seeds) {
        return ofText(name, Refusal.class, text -> check.accept(Splitter.on('&').splitToList(text)), seeds);
    }

    /** Runs a step that must not be refused, such as reading what the project itself has written. */
    public static <T> T surely(Callable<T> step) {
        try {
            return step.call();
        } catch (Exception e) {
            throw new AssertionError("a step that cannot fail did", e);
        }
    }

    void feed(byte[] input) {
        try {
            check.accept(input);
        } catch (Exception e) {
            // A NumberFormatException is an IllegalArgumentException too, but nobody worded it.
            if (refusal == IllegalArgumentException.class ? e.getClass() != refusal : !refusal.isInstance(e)) {
                throw new AssertionError(name + " threw something other than its refusal", e);
            }
            assertThat(e.getMessage()).as("the refusal of %s", name).isNotBlank();
            if (e instanceof Refusal) {
                assertThat(e.getMessage()).as("the refusal of %s", name).matches(FIT_TO_SEND);
            }
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
