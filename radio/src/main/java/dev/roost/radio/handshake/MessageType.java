package dev.roost.radio.handshake;

import java.nio.ByteBuffer;

/** The messages of a handshake. Each starts with the version, four bits of type and twelve of length. */
enum MessageType {
    INITIATOR_HELLO(1),
    RESPONDER_HELLO(2),
    KEY_EXCHANGE(3),
    CERTIFICATE(4),
    OTHER(5),
    MEMBER(6),
    IDENTITY(7),
    VERIFY(8),
    ADDRESS(9),
    FINISHED(10),
    ALERT(15);

    static final int HEADER_BYTES = 3;
    static final int LENGTH = 0x0fff;
    private static final byte VERSION = 1;

    private final int number;

    MessageType(int number) {
        this.number = number;
    }

    byte[] around(byte[] body) {
        return ByteBuffer.allocate(HEADER_BYTES + body.length)
                .put(VERSION)
                .putChar((char) ((number << 12) | body.length))
                .put(body)
                .array();
    }

    boolean startsAt(byte[] flight, int offset) {
        return flight.length - offset >= HEADER_BYTES
                && flight[offset] == VERSION
                && (flight[offset + 1] & 0xff) >> 4 == number;
    }
}
