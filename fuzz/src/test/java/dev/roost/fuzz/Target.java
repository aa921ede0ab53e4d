package dev.roost.fuzz;

import com.google.common.primitives.Bytes;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Parsers that are fuzzed together. An input's first byte picks one, and the rest is what it reads. */
record Target(List<Parser> parsers) {
    @SafeVarargs
    static Target of(List<Parser>... groups) {
        return new Target(Arrays.stream(groups).flatMap(List::stream).toList());
    }

    void feed(byte[] input) {
        if (input.length > 0) {
            parsers.get(Byte.toUnsignedInt(input[0]) % parsers.size()).feed(Arrays.copyOfRange(input, 1, input.length));
        }
    }

    Stream<byte[]> seeds() {
        return IntStream.range(0, parsers.size())
                .boxed()
                .flatMap(index -> parsers.get(index).seeds().stream()
                        .map(seed -> Bytes.concat(new byte[] {index.byteValue()}, seed)));
    }
}
