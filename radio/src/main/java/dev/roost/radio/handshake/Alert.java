package dev.roost.radio.handshake;

import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import java.util.Arrays;
import java.util.Optional;

/** The gateway's word on why a handshake failed. Nothing authenticates it. */
public enum Alert {
    NO_COMMON_SUITE(1, Drop.NO_COMMON_SUITE, "the gateway has no exchange or level in common with this node"),
    FAILED(2, Drop.BAD_HANDSHAKE, "the gateway could not verify this node's messages"),
    NOT_AUTHORIZED(3, Drop.NOT_AUTHORIZED, "the gateway has not authorized this node"),
    REVOKED(4, Drop.REVOKED, "the gateway has revoked this node"),
    BUSY(5, Drop.OVERLOADED, "the gateway is full or busy");

    private final int code;
    private final Drop reason;
    private final String explanation;

    Alert(int code, Drop reason, String explanation) {
        this.code = code;
        this.reason = reason;
        this.explanation = explanation;
    }

    public static Optional<Alert> of(Drop reason) {
        return Arrays.stream(values()).filter(alert -> alert.reason == reason).findFirst();
    }

    /** Answers the node whose handshake began with this hello. */
    public Optional<byte[]> answering(byte[] hello) {
        return Responder.isHello(hello)
                ? Optional.of(encode(Hello.parse(Arrays.copyOfRange(hello, MessageType.HEADER_BYTES, hello.length))
                        .initiatorSession()))
                : Optional.empty();
    }

    static void throwIfOne(byte[] flight, byte session) throws Dropped {
        for (Alert alert : values()) {
            if (Arrays.equals(flight, alert.encode(session))) {
                throw new Dropped(alert.reason, alert.explanation);
            }
        }
    }

    private byte[] encode(byte session) {
        return MessageType.ALERT.around(new byte[] {session, (byte) code});
    }
}
