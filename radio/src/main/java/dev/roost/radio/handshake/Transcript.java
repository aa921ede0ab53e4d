package dev.roost.radio.handshake;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.bouncycastle.util.Arrays.concatenate;

import dev.roost.channel.Hkdf;
import java.nio.ByteBuffer;

/** The running hash of all messages, and what is derived from it. */
final class Transcript {
    static final int FINISHED_BYTES = 16;
    private static final int KEY_BYTES = 16;

    private byte[] hash;

    private Transcript(byte[] hash) {
        this.hash = hash;
    }

    static Transcript start(int pan, long node) {
        byte[] place = ByteBuffer.allocate(10).putChar((char) pan).putLong(node).array();
        return new Transcript(Hkdf.sha256(concatenate("roost1 link".getBytes(US_ASCII), place)));
    }

    /** Anyone can send a flight, so each is tried on a copy. */
    Transcript copy() {
        return new Transcript(hash);
    }

    void add(byte[] message) {
        hash = Hkdf.sha256(concatenate(hash, message));
    }

    byte[] toSign(Role signer) {
        return labelled("roost1 link " + signer.label);
    }

    byte[] master(byte[] secret) {
        return Hkdf.extract(hash, secret);
    }

    byte[] finished(byte[] master, Role sender) {
        return Hkdf.expand(master, labelled(sender.label), FINISHED_BYTES);
    }

    byte[] linkKey(byte[] master) {
        return Hkdf.expand(master, labelled("link key"), KEY_BYTES);
    }

    private byte[] labelled(String label) {
        return concatenate(label.getBytes(US_ASCII), hash);
    }
}
