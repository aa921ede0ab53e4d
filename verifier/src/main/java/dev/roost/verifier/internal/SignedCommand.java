package dev.roost.verifier.internal;

import com.upokecenter.cbor.CBORObject;
import com.upokecenter.cbor.CBORType;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.math.BigInteger;
import java.time.Duration;
import java.time.Instant;
import org.bouncycastle.util.BigIntegers;

/**
 * A command as a gateway signs it, in answer to one request. It carries the gateway's time beside the expiry, so that
 * a device needs no calendar. Both travel in whole seconds.
 *
 * @param request the sequence number of the request that it answers
 */
public record SignedCommand(long number, long request, Instant time, Instant expiry, Instruction instruction) {
    private static final int REQUEST = 1;
    private static final int TIME = 2;
    private static final int EXPIRY = 3;

    /** No request has this target, and no other signature of a gateway's. */
    public static String target(Identity device) {
        return TopicPaths.target(device, "/_command");
    }

    public byte[] seal(SigningKey gatewayKey, boolean fullySpecified, Identity device) {
        CBORObject body = CBORObject.NewOrderedMap()
                .Add(REQUEST, request)
                .Add(TIME, time.getEpochSecond())
                .Add(EXPIRY, expiry.getEpochSecond());
        Curve curve = gatewayKey.curve();
        return Sign1.sign(
                        gatewayKey,
                        fullySpecified ? curve.fullySpecifiedAlgorithm() : curve.coseAlgorithm(),
                        CBORObject.NewMap()
                                .Add(Sign1.PARTIAL_IV, BigIntegers.asUnsignedByteArray(BigInteger.valueOf(number))),
                        new Binding(device, target(device), number).externalData(),
                        Instructions.addTo(body, instruction).EncodeToBytes())
                .encode(true);
    }

    /** Checks that this gateway signed it for this device, in answer to this request, and that it is a new one. */
    public static SignedCommand open(byte[] message, PublicPoint gatewayKey, Binding request, long lastNumber)
            throws Refusal {
        CoseEnvelope envelope = CoseEnvelope.parse(message);
        Identity device = request.identity();
        long number = envelope.number().whole();
        envelope.requireFit(gatewayKey.curve(), false);
        if (!envelope.isSignedBy(gatewayKey, device, target(device), number)) {
            throw new Refusal(Reason.BAD_SIGNATURE, "the trusted gateway did not sign it for this device");
        }
        CBORObject body = Cbor.decode(envelope.payload(), "the command", Reason.BAD_PAYLOAD);
        if (!Cbor.is(body, CBORType.Map)) {
            throw new Refusal(Reason.BAD_PAYLOAD, "a command is a CBOR map");
        }
        if (Receipt.unsigned(body, REQUEST, "a command's request number") != request.sequence()) {
            throw new Refusal(Reason.REPLAY, "it answers another request");
        }
        if (number <= lastNumber) {
            throw Window.replay(lastNumber);
        }
        return new SignedCommand(
                number,
                request.sequence(),
                Instant.ofEpochSecond(Receipt.unsigned(body, TIME, "a command's time")),
                Instant.ofEpochSecond(Receipt.unsigned(body, EXPIRY, "a command's expiry")),
                Instructions.from(body));
    }

    /** It was signed after the request first left, so this errs on the safe side however long it was held back. */
    public boolean hasExpired(Duration sinceRequest) {
        return !time.plus(sinceRequest).isBefore(expiry);
    }
}
