package dev.roost.verifier.internal;

import com.upokecenter.cbor.CBORObject;
import com.upokecenter.cbor.CBORType;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.time.Instant;

/** What a gateway signs for a sensor that has registered: its own key, to pair with, and the time. */
public record RegistrationAnswer(PublicPoint gatewayKey, Instant time) {
    private static final int KEY = 1;
    private static final int TIME = 2;

    /** The binding holds the device's identity, the registration's location, and the registration's number. */
    public static byte[] seal(SigningKey gatewayKey, boolean fullySpecified, Binding binding, Instant now) {
        Curve curve = gatewayKey.curve();
        byte[] payload = CBORObject.NewOrderedMap()
                .Add(KEY, gatewayKey.publicPoint().encode())
                .Add(TIME, now.getEpochSecond())
                .EncodeToBytes();
        int algorithm = fullySpecified ? curve.fullySpecifiedAlgorithm() : curve.coseAlgorithm();
        return Sign1.sign(gatewayKey, algorithm, CBORObject.NewMap(), binding.externalData(), payload)
                .encode(true);
    }

    /** Checks that the key in the answer signed it. Whether to trust that key is the caller's question. */
    public static RegistrationAnswer open(byte[] message, Binding binding) throws Refusal {
        Sign1 sign1 = Sign1.decode(message);
        CBORObject body = Cbor.decode(sign1.payload(), "the answer", Reason.MALFORMED);
        CBORObject key = Cbor.is(body, CBORType.Map) ? Cbor.get(body, KEY) : null;
        CBORObject time = Cbor.is(body, CBORType.Map) ? Cbor.get(body, TIME) : null;
        if (key == null || time == null || !Cbor.is(key, CBORType.ByteString) || !isUnixTime(time)) {
            throw new Refusal(Reason.MALFORMED, "the answer is not a map of the gateway's key (1) and the time (2)");
        }
        PublicPoint gatewayKey = PublicPoint.decode(key.GetByteString());
        if (gatewayKey.curve() != Curve.ED25519 && gatewayKey.curve() != Curve.P256) {
            throw new Refusal(Reason.UNSUPPORTED_ALGORITHM, "a gateway's key is on Ed25519 or P-256");
        }
        gatewayKey.validate();
        if (!sign1.isSignedBy(gatewayKey, binding.externalData())) {
            throw new Refusal(Reason.BAD_SIGNATURE, "the answer was not signed for this registration");
        }
        return new RegistrationAnswer(gatewayKey, Instant.ofEpochSecond(time.AsInt64Value()));
    }

    private static boolean isUnixTime(CBORObject time) {
        return Cbor.is(time, CBORType.Integer)
                && time.CanValueFitInInt64()
                && time.AsInt64Value() >= 0
                && time.AsInt64Value() <= Instant.MAX.getEpochSecond();
    }

    public Identity gatewayIdentity() {
        return gatewayKey.identity(new byte[0]);
    }
}
