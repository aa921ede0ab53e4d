package dev.roost.channel.oscore;

/** Which of the latest 64 numbers have been accepted. Its owner locks it. */
final class ReplayWindow {
    private long highest;

    /** Bit n stands for the number that is n below the highest. */
    private long seen = -1;

    /** Takes this number and all below it as seen; -1 for a new context. */
    ReplayWindow(long highest) {
        this.highest = highest;
    }

    boolean isNew(long number) {
        long age = highest - number;
        return age < 0 || (age < Long.SIZE && ((seen >>> age) & 1) == 0);
    }

    /** Only for a number that is new, in a message that has decrypted. */
    void mark(long number) {
        long ahead = number - highest;
        if (ahead > 0) {
            seen = ahead < Long.SIZE ? seen << ahead : 0;
            highest = number;
        }
        seen |= 1L << (highest - number);
    }
}
