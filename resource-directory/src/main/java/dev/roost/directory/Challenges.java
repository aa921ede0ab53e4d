package dev.roost.directory;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;

/**
 * Echo values (RFC 9175) that show a message to be fresh. They need no table: each is its time and a MAC under a key
 * that no restore brings back, so none that was recorded before one is honoured.
 */
public final class Challenges {
    private static final Duration LIFETIME = Duration.ofMinutes(2);
    private static final int TAG_BYTES = 8;
    private static final int SKEW_SECONDS = 5;

    private final HashFunction mac;
    private final Clock clock;

    /** Under a key that dies with this object. */
    public Challenges(Clock clock) {
        this(randomKey(), clock);
    }

    private static byte[] randomKey() {
        byte[] key = new byte[32];
        new SecureRandom().nextBytes(key);
        return key;
    }

    /** Gateways that share the key honour each other's values. */
    public Challenges(byte[] key, Clock clock) {
        this.mac = Hashing.hmacSha256(key);
        this.clock = clock;
    }

    public byte[] issue(String subject) {
        return value(subject, now());
    }

    public boolean isMet(String subject, byte[] echo) {
        if (echo.length != Integer.BYTES + TAG_BYTES) {
            return false;
        }
        int issuedAt = ByteBuffer.wrap(echo).getInt();
        int age = now() - issuedAt;
        return age >= -SKEW_SECONDS
                && age <= LIFETIME.toSeconds()
                && MessageDigest.isEqual(echo, value(subject, issuedAt));
    }

    private byte[] value(String subject, int seconds) {
        byte[] tag =
                mac.newHasher().putInt(seconds).putString(subject, UTF_8).hash().asBytes();
        return ByteBuffer.allocate(Integer.BYTES + TAG_BYTES)
                .putInt(seconds)
                .put(tag, 0, TAG_BYTES)
                .array();
    }

    /** Only differences count, so it may wrap. */
    private int now() {
        return (int) clock.instant().getEpochSecond();
    }
}
