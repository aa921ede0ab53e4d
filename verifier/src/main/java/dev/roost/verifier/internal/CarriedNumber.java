package dev.roost.verifier.internal;

import dev.roost.verifier.Refusal;

/** The least significant {@code width} bytes of a sequence number, as an envelope carries them. */
public record CarriedNumber(long bits, int width) {
    static CarriedNumber of(byte[] bigEndian) {
        long bits = 0;
        for (byte b : bigEndian) {
            bits = (bits << 8) | (b & 0xff);
        }
        return new CarriedNumber(bits, bigEndian.length);
    }

    /** The number, where the protocol says that nothing was left out. */
    public long whole() throws Refusal {
        return Window.requireInRange(bits);
    }
}
