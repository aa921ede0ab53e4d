package dev.roost.radio.frame;

import java.util.Arrays;
import java.util.Locale;

/** The eight levels of IEEE 802.15.4, weakest first, which is also the order of their bits in a hello. */
public enum SecurityLevel {
    NONE(0),
    ENC(4),
    MIC_32(1),
    ENC_MIC_32(5),
    MIC_64(2),
    ENC_MIC_64(6),
    MIC_128(3),
    ENC_MIC_128(7);

    private final int number;

    SecurityLevel(int number) {
        this.number = number;
    }

    public static SecurityLevel numbered(int number) {
        return Arrays.stream(values())
                .filter(level -> level.number == number)
                .findFirst()
                .orElseThrow();
    }

    public int number() {
        return number;
    }

    public boolean encrypts() {
        return (number & 4) != 0;
    }

    public int micBytes() {
        return (number & 3) == 0 ? 0 : 2 << (number & 3);
    }

    /** The standard's partial order: a longer MIC does not make up for missing encryption, nor the reverse. */
    public boolean satisfies(SecurityLevel required) {
        return micBytes() >= required.micBytes() && (encrypts() || !required.encrypts());
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
