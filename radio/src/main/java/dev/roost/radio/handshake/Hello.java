package dev.roost.radio.handshake;

import java.nio.ByteBuffer;
import java.security.SecureRandom;

/** The body of the paper's 28-byte hello. */
record Hello(int address, byte initiatorSession, byte responderSession, byte[] nonce, Offer offer) {
    static final int BYTES = 25;
    static final int NO_ADDRESS = 0xfffe;

    private static final int NONCE_BYTES = 16;
    private static final SecureRandom RANDOM = new SecureRandom();

    static Hello fresh(int address, byte initiatorSession, byte responderSession, Offer offer) {
        byte[] nonce = new byte[NONCE_BYTES];
        RANDOM.nextBytes(nonce);
        return new Hello(address, initiatorSession, responderSession, nonce, offer);
    }

    static Hello parse(byte[] body) {
        ByteBuffer in = ByteBuffer.wrap(body);
        int address = in.getChar();
        byte initiatorSession = in.get();
        byte responderSession = in.get();
        byte[] nonce = new byte[NONCE_BYTES];
        in.get(nonce);
        return new Hello(
                address,
                initiatorSession,
                responderSession,
                nonce,
                new Offer(in.getChar(), in.getChar(), in.get() & 0xff));
    }

    byte[] encode() {
        return ByteBuffer.allocate(BYTES)
                .putChar((char) address)
                .put(initiatorSession)
                .put(responderSession)
                .put(nonce)
                .putChar((char) offer.exchanges())
                .putChar((char) offer.levels())
                .put((byte) offer.hashes())
                .array();
    }
}
