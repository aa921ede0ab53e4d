package dev.roost.radio.handshake;

import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.PublicPoint;
import dev.roost.verifier.internal.SignatureCheck;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;

/** Takes the messages of a flight in the order that the caller expects, and adds each to the transcript. */
final class FlightReader {
    private static final int IDENTITY_BYTES = 16;

    private final Transcript transcript;
    private final Role sender;
    private final byte[] flight;
    private int offset;

    FlightReader(Transcript transcript, Role sender, byte[] flight) {
        this.transcript = transcript;
        this.sender = sender;
        this.flight = flight;
    }

    boolean nextIs(MessageType type) {
        return type.startsAt(flight, offset);
    }

    byte[] take(MessageType type) throws Dropped {
        if (!nextIs(type)) {
            throw bad(type + " is missing");
        }
        int start = offset + MessageType.HEADER_BYTES;
        int end = start + (ByteBuffer.wrap(flight).getChar(offset + 1) & MessageType.LENGTH);
        if (end > flight.length) {
            throw bad(type + " is cut short");
        }
        transcript.add(Arrays.copyOfRange(flight, offset, end));
        offset = end;
        return Arrays.copyOfRange(flight, start, end);
    }

    byte[] take(MessageType type, int length) throws Dropped {
        byte[] body = take(type);
        if (body.length != length) {
            throw bad(type + " has " + body.length + " bytes, not " + length);
        }
        return body;
    }

    Identity takeIdentity() throws Dropped {
        return Identity.fromBytes(take(MessageType.IDENTITY, IDENTITY_BYTES));
    }

    /** Takes CERTIFICATE and any OTHER. */
    DeviceKey takeKey() throws Dropped {
        byte[] key = take(MessageType.CERTIFICATE);
        return parse(key, nextIs(MessageType.OTHER) ? take(MessageType.OTHER) : new byte[0]);
    }

    DeviceKey takeMember() throws Dropped {
        return parse(take(MessageType.MEMBER), new byte[0]);
    }

    private static DeviceKey parse(byte[] key, byte[] other) throws Dropped {
        try {
            return DeviceKey.parse(key, other);
        } catch (Refusal e) {
            throw bad(e.explanation());
        }
    }

    void takeSignature(DeviceKey signer, Curve curve) throws Dropped {
        byte[] signed = transcript.toSign(sender);
        byte[] signature = take(MessageType.VERIFY);
        try {
            PublicPoint point = PublicPoint.decode(signer.encoded());
            if (point.curve() != curve || !SignatureCheck.fastestFor(curve).verifies(point, signed, signature)) {
                throw bad("VERIFY is not a signature on " + curve + " over these messages");
            }
        } catch (Refusal e) {
            throw bad(e.explanation());
        }
    }

    /** Takes the last message. */
    void takeFinished(byte[] master) throws Dropped {
        byte[] expected = transcript.finished(master, sender);
        if (!MessageDigest.isEqual(expected, take(MessageType.FINISHED))) {
            throw bad("FINISHED does not match: the two ends have other messages or other secrets");
        }
        end();
    }

    void end() throws Dropped {
        if (offset != flight.length) {
            throw bad("bytes follow the last message");
        }
    }

    static Dropped bad(String explanation) {
        return new Dropped(Drop.BAD_HANDSHAKE, explanation);
    }
}
