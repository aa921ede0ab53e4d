package dev.roost.radio.handshake;

import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import dev.roost.radio.frame.SecurityLevel;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** The three bitmaps of a hello. */
record Offer(int exchanges, int levels, int hashes) {
    private static final int SHA_256 = 1;

    static Offer of(Collection<Exchange> exchanges, Collection<SecurityLevel> levels) {
        return new Offer(
                exchanges.stream().mapToInt(Exchange::bit).reduce(0, (a, b) -> a | b),
                levels.stream().mapToInt(Offer::bit).reduce(0, (a, b) -> a | b),
                SHA_256);
    }

    static Offer of(Suite suite) {
        return of(List.of(suite.exchange()), List.of(suite.level()));
    }

    private static int bit(SecurityLevel level) {
        return switch (level) {
            case NONE -> 0x01;
            case ENC -> 0x02;
            case MIC_32 -> 0x04;
            case ENC_MIC_32 -> 0x08;
            case MIC_64 -> 0x10;
            case ENC_MIC_64 -> 0x20;
            case MIC_128 -> 0x40;
            case ENC_MIC_128 -> 0x80;
        };
    }

    /** The strongest that both this end and the other have. */
    Suite strongestWith(Offer other) throws Dropped {
        int exchangeBit = Integer.highestOneBit(exchanges & other.exchanges);
        int levelBit = Integer.highestOneBit(levels & other.levels);
        if ((hashes & other.hashes) == 0) {
            throw noCommon("hash");
        }
        return new Suite(
                Arrays.stream(Exchange.values())
                        .filter(exchange -> exchange.bit() == exchangeBit)
                        .findFirst()
                        .orElseThrow(() -> noCommon("key exchange")),
                Arrays.stream(SecurityLevel.values())
                        .filter(level -> bit(level) == levelBit)
                        .findFirst()
                        .orElseThrow(() -> noCommon("security level")));
    }

    /** Empty unless the choice has one bit in each field, and this end has offered them all. */
    Optional<Suite> suiteNamedBy(Offer choice) {
        return Arrays.stream(Exchange.values())
                .filter(exchange -> (exchanges & exchange.bit()) != 0)
                .flatMap(exchange -> Arrays.stream(SecurityLevel.values())
                        .filter(level -> (levels & bit(level)) != 0)
                        .map(level -> new Suite(exchange, level)))
                .filter(suite -> of(suite).equals(choice))
                .findFirst();
    }

    private static Dropped noCommon(String what) {
        return new Dropped(Drop.NO_COMMON_SUITE, "the two ends have no " + what + " in common");
    }
}
