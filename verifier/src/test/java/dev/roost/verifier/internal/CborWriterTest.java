package dev.roost.verifier.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.upokecenter.cbor.CBORObject;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CborWriterTest {
    @ParameterizedTest
    @ValueSource(longs = {0, 23, 24, 255, 256, 65_535, 65_536, (1L << 32) - 1, 1L << 32, (1L << 53) - 1})
    void numbersAreWrittenAsTheLibraryWritesThem(long number) {
        assertThat(CborWriter.map(1).number(number).number(-1 - number).encode())
                .isEqualTo(CBORObject.NewMap().Add(number, -1 - number).EncodeToBytes());
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 23, 24, 255, 256, 16_384, 65_536})
    void stringsAreWrittenAsTheLibraryWritesThem(int length) {
        String plain = "a".repeat(length);
        String wide = "é€🐓".repeat(length);
        byte[] bytes = new byte[length];

        assertThat(CborWriter.array(3).text(plain).text(wide).bytes(bytes).encode())
                .isEqualTo(CBORObject.NewArray().Add(plain).Add(wide).Add(bytes).EncodeToBytes());
    }
}
