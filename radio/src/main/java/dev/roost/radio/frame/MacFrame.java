package dev.roost.radio.frame;

import static org.bouncycastle.util.Arrays.concatenate;

import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * A data frame of IEEE 802.15.4-2006 within one PAN, without its FCS.
 *
 * @param header up to the end of the auxiliary security header
 * @param body the payload as it is on the air, and the MIC
 */
public record MacFrame(
        int pan,
        MacAddress destination,
        MacAddress source,
        SecurityLevel level,
        long counter,
        byte[] header,
        byte[] body) {
    /** The standard forbids this counter, so that none wraps. */
    public static final long COUNTER_LIMIT = 0xffff_ffffL;

    public static final int FCS_BYTES = 2;
    public static final int MAX_BYTES = 127;

    private static final int TYPE = 7;
    private static final int DATA = 1;
    private static final int SECURED = 1 << 3;
    private static final int ONE_PAN = 1 << 6;
    private static final int DESTINATION_MODE = 10;
    private static final int VERSION = 12;
    private static final int SOURCE_MODE = 14;
    private static final int SHORT = 2;
    private static final int EXTENDED = 3;
    private static final int SECURITY_HEADER_BYTES = 5;
    private static final byte[] NOTHING = {};

    public static MacFrame parse(byte[] frame) throws Dropped {
        ByteBuffer in = ByteBuffer.wrap(frame).order(ByteOrder.LITTLE_ENDIAN);
        try {
            int control = in.getChar();
            int version = (control >> VERSION) & 3;
            boolean secured = (control & SECURED) != 0;
            if ((control & TYPE) != DATA || version > 1 || (secured && version == 0)) {
                throw new Dropped(Drop.UNSUPPORTED, "not a data frame of the 2006 format");
            }
            in.get();
            int pan = in.getChar();
            MacAddress destination = address(in, (control >> DESTINATION_MODE) & 3);
            if ((control & ONE_PAN) == 0 && in.getChar() != pan) {
                throw new Dropped(Drop.WRONG_ADDRESS, "the frame goes from one PAN to another");
            }
            MacAddress source = address(in, control >> SOURCE_MODE);
            SecurityLevel level = secured ? level(in.get()) : SecurityLevel.NONE;
            long counter = secured ? Integer.toUnsignedLong(in.getInt()) : 0;
            if (in.remaining() < level.micBytes()) {
                throw new Dropped(Drop.MALFORMED, "the frame is shorter than its MIC");
            }
            return new MacFrame(
                    pan,
                    destination,
                    source,
                    level,
                    counter,
                    Arrays.copyOf(frame, in.position()),
                    Arrays.copyOfRange(frame, in.position(), frame.length));
        } catch (BufferUnderflowException e) {
            throw new Dropped(Drop.MALFORMED, "the frame ends within its header");
        }
    }

    private static MacAddress address(ByteBuffer in, int mode) throws Dropped {
        return switch (mode) {
            case SHORT -> MacAddress.ofShort(in.getChar());
            case EXTENDED -> MacAddress.ofExtended(in.getLong());
            default -> throw new Dropped(Drop.UNSUPPORTED, "a frame needs both addresses");
        };
    }

    private static SecurityLevel level(byte control) throws Dropped {
        if (control < 1 || control > 7) {
            throw new Dropped(Drop.UNSUPPORTED, "a secured frame needs a level above 0 and key identifier mode 0");
        }
        return SecurityLevel.numbered(control);
    }

    /** An unprotected frame, which {@link #protect} can finish at the level given. */
    static MacFrame of(Hop hop, SecurityLevel level, long counter, byte[] payload) {
        if (counter < 0 || counter >= COUNTER_LIMIT) {
            throw new IllegalArgumentException("the frame counter " + counter + " must not be sent");
        }
        boolean secured = level != SecurityLevel.NONE;
        ByteBuffer out = ByteBuffer.allocate(headerBytes(hop, level)).order(ByteOrder.LITTLE_ENDIAN);
        out.putChar((char) (DATA
                | (secured ? SECURED : 0)
                | ONE_PAN
                | (mode(hop.destination()) << DESTINATION_MODE)
                | (1 << VERSION)
                | (mode(hop.source()) << SOURCE_MODE)));
        // The counter serves as the sequence number too, since radios drop a frame that repeats the last one.
        out.put((byte) counter).putChar((char) hop.pan());
        for (MacAddress address : List.of(hop.destination(), hop.source())) {
            if (address.isExtended()) {
                out.putLong(address.value());
            } else {
                out.putChar((char) address.value());
            }
        }
        if (secured) {
            out.put((byte) level.number()).putInt((int) counter);
        }
        return new MacFrame(hop.pan(), hop.destination(), hop.source(), level, counter, out.array(), payload);
    }

    private static int mode(MacAddress address) {
        return address.isExtended() ? EXTENDED : SHORT;
    }

    /** The most payload that one frame carries. */
    static int room(Hop hop, SecurityLevel level) {
        return MAX_BYTES - FCS_BYTES - headerBytes(hop, level) - level.micBytes();
    }

    private static int headerBytes(Hop hop, SecurityLevel level) {
        return 5
                + hop.destination().bytes()
                + hop.source().bytes()
                + (level == SecurityLevel.NONE ? 0 : SECURITY_HEADER_BYTES);
    }

    public Hop hop() {
        return new Hop(pan, source, destination);
    }

    byte[] bytes() {
        return concatenate(header, body);
    }

    /** The sender is its extended address. */
    byte[] protect(byte[] key, long sender) {
        if (level == SecurityLevel.NONE) {
            return bytes();
        }
        return level.encrypts()
                ? concatenate(header, CcmStar.seal(key, nonce(sender), level.micBytes(), header, body))
                : concatenate(bytes(), CcmStar.seal(key, nonce(sender), level.micBytes(), bytes(), NOTHING));
    }

    /** Checks the level and the MIC, and returns the payload. The counter is left to the caller. */
    public byte[] open(byte[] key, long sender, SecurityLevel required) throws Dropped {
        if (!level.satisfies(required)) {
            throw new Dropped(Drop.UNDER_PROTECTED, "the frame has " + level + ", and needs " + required);
        }
        if (counter == COUNTER_LIMIT) {
            throw new Dropped(Drop.COUNTER_EXHAUSTED, "the sender must negotiate a new key");
        }
        if (level == SecurityLevel.NONE) {
            return body;
        }
        if (level.encrypts()) {
            return CcmStar.open(key, nonce(sender), level.micBytes(), header, body);
        }
        byte[] payload = Arrays.copyOf(body, body.length - level.micBytes());
        CcmStar.open(
                key,
                nonce(sender),
                level.micBytes(),
                concatenate(header, payload),
                Arrays.copyOfRange(body, payload.length, body.length));
        return payload;
    }

    private byte[] nonce(long sender) {
        return ByteBuffer.allocate(13)
                .putLong(sender)
                .putInt((int) counter)
                .put((byte) level.number())
                .array();
    }
}
