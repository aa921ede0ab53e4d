package dev.roost.coap;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.Weigher;
import java.time.Duration;
import java.util.concurrent.ConcurrentMap;

/** Short-lived state that the network can grow. It is bounded in bytes, and the least recently used goes first. */
final class Memory {
    /** RFC 7252's EXCHANGE_LIFETIME. */
    private static final Duration LIFETIME = Duration.ofSeconds(247);

    private Memory() {}

    static <K, V> ConcurrentMap<K, V> of(long bytes, Weigher<K, V> weigher) {
        return CacheBuilder.newBuilder()
                .concurrencyLevel(1)
                .maximumWeight(bytes)
                .weigher(weigher)
                .expireAfterAccess(LIFETIME)
                .<K, V>build()
                .asMap();
    }
}
