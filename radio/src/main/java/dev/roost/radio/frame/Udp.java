package dev.roost.radio.frame;

import static org.bouncycastle.util.Arrays.concatenate;

/** A UDP datagram between the link-local addresses of a hop. */
public record Udp(int sourcePort, int destinationPort, byte[] payload) {
    public static final int COAP_PORT = 5683;
    /** Also serves CoAP, and compresses to four bits. */
    public static final int SHORT_COAP_PORT = 61617;

    public static final int NODE_PORT = 61616;
    public static final int HANDSHAKE_PORT = 61631;
    /** What IPv6's least MTU leaves. */
    public static final int MAX_PAYLOAD = 1232;

    static final int PROTOCOL = 17;
    static final int HEADER_BYTES = 8;
    /** The IPv6 and UDP headers before compression, which fragments count. */
    static final int PLAIN_HEADERS = 48;

    public static Udp handshake(byte[] flight) {
        return new Udp(HANDSHAKE_PORT, HANDSHAKE_PORT, flight);
    }

    int checksum(Hop hop) {
        int length = HEADER_BYTES + payload.length;
        long sum = PROTOCOL + 2L * length + sourcePort + destinationPort;
        byte[] words = concatenate(hop.source().ipv6(), hop.destination().ipv6(), payload);
        for (int i = 0; i < words.length; i++) {
            sum += (long) (words[i] & 0xff) << (i % 2 == 0 ? 8 : 0);
        }
        // This folds the carries, and gives ffff where one's complement gives 0, as UDP asks.
        return (int) (0xffff - sum % 0xffff);
    }
}
