package dev.roost.app.cost;

import dev.roost.radio.frame.MacFrame;
import dev.roost.radio.frame.SecurityLevel;
import java.util.List;
import java.util.Locale;

/** Where a node runs AES, and what CCM then costs: the published figure, scaled by the number of blocks. */
enum Aes {
    HARDWARE(Figure.HARDWARE_SEAL, Figure.HARDWARE_OPEN),
    SOFTWARE(Figure.SOFTWARE_SEAL, Figure.SOFTWARE_OPEN);

    /** The frame that was measured: a header of 14 bytes and a payload of 95. */
    private static final int MEASURED_BLOCKS = ccmBlocks(14, 95);

    private final Figure seal;
    private final Figure open;

    Aes(Figure seal, Figure open) {
        this.seal = seal;
        this.open = open;
    }

    double sealing(int associatedBytes, int secretBytes, Figures figures) {
        return figures.of(seal) * ccmBlocks(associatedBytes, secretBytes) / MEASURED_BLOCKS;
    }

    double protecting(Airing airing, Figures figures) {
        return (figures.of(seal) * blocks(airing.sent()) + figures.of(open) * blocks(airing.received()))
                / MEASURED_BLOCKS;
    }

    private static int blocks(List<MacFrame> frames) {
        return frames.stream().mapToInt(Aes::blocks).sum();
    }

    private static int blocks(MacFrame frame) {
        SecurityLevel level = frame.level();
        int payload = frame.body().length - level.micBytes();
        if (level.micBytes() == 0) {
            return level.encrypts() ? blocks(payload) : 0;
        }
        return level.encrypts()
                ? ccmBlocks(frame.header().length, payload)
                : ccmBlocks(frame.header().length + payload, 0);
    }

    /** One block starts the MAC and one hides the tag. What is secret goes through AES twice. */
    private static int ccmBlocks(int associatedBytes, int secretBytes) {
        return 2 + blocks(2 + associatedBytes) + 2 * blocks(secretBytes);
    }

    private static int blocks(int bytes) {
        return (bytes + 15) / 16;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT) + " AES";
    }
}
