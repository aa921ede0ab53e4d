package dev.roost.coap;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.net.InetSocketAddress;
import java.security.SecureRandom;

/** Places peers in tables of a fixed size. The key is secret, so nobody can aim at another's slot. */
final class PeerHash {
    private static final int SUBNET_BYTES = 8;

    private final HashFunction function;

    PeerHash() {
        SecureRandom random = new SecureRandom();
        function = Hashing.sipHash24(random.nextLong(), random.nextLong());
    }

    long of(InetSocketAddress peer) {
        return function.newHasher()
                .putBytes(peer.getAddress().getAddress())
                .putInt(peer.getPort())
                .hash()
                .asLong();
    }

    /** An IPv6 host can take any address of its subnet, so those count as one. */
    long ofHost(InetSocketAddress peer) {
        byte[] address = peer.getAddress().getAddress();
        return function.hashBytes(address, 0, Math.min(address.length, SUBNET_BYTES))
                .asLong();
    }
}
