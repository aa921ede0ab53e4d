package dev.roost.radio.handshake;

import dev.roost.channel.IdentityKey;
import java.io.ByteArrayOutputStream;

/** Joins messages into a flight, and adds each to the transcript. */
final class FlightWriter {
    private final ByteArrayOutputStream flight = new ByteArrayOutputStream();
    private final Transcript transcript;
    private final Role sender;

    FlightWriter(Transcript transcript, Role sender) {
        this.transcript = transcript;
        this.sender = sender;
    }

    void add(MessageType type, byte[] body) {
        byte[] message = type.around(body);
        transcript.add(message);
        flight.writeBytes(message);
    }

    void addSignature(IdentityKey key) {
        add(MessageType.VERIFY, key.handle().sign(transcript.toSign(sender)));
    }

    void addFinished(byte[] master) {
        add(MessageType.FINISHED, transcript.finished(master, sender));
    }

    byte[] bytes() {
        return flight.toByteArray();
    }
}
