package dev.roost.directory.signed;

import dev.roost.directory.Registration;
import dev.roost.directory.RegistrationQuery;
import dev.roost.directory.link.Attribute;
import dev.roost.verifier.Counter;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.CoseEnvelope;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.Envelope;
import dev.roost.verifier.internal.JssEnvelope;
import dev.roost.verifier.internal.PublicPoint;
import java.util.List;

/**
 * A signed registration whose form is right, and whose signature is yet to be checked.
 *
 * @param echo the answer to a challenge; empty if there is none
 */
record SignedRequest(
        Identity identity,
        String target,
        Envelope envelope,
        long sequence,
        DeviceLinks document,
        long lifetime,
        List<Attribute> parameters,
        byte[] echo) {

    static SignedRequest parse(String target, List<String> options, byte[] message, int contentFormat) throws Refusal {
        Envelope envelope = Envelope.parse(message, contentFormat);
        if (envelope instanceof JssEnvelope) {
            throw new Refusal(Reason.UNSUPPORTED_FORMAT, "JSS carries only readings; register with COSE or JWS");
        }
        RegistrationQuery query = RegistrationQuery.parse(options);
        DeviceLinks document = DeviceLinks.parse(envelope.payload());
        Identity identity = PublicPoint.decode(document.coseKey()).identity(document.other());
        DeviceQuery own = DeviceQuery.of(query, identity);
        return new SignedRequest(
                identity,
                target,
                envelope,
                envelope.number().whole(),
                document,
                query.lifetime().orElse(RegistrationQuery.DEFAULT_LIFETIME),
                own.parameters(),
                own.echo());
    }

    /** Checks the key, the algorithm and the signature. Returns the key, which its holder has then proven. */
    DeviceKey prove(boolean weakCurvesAllowed) throws Refusal {
        DeviceKey key = DeviceKey.parse(document.coseKey(), document.other());
        PublicPoint point = PublicPoint.decode(document.coseKey());
        envelope.requireFit(point.curve(), weakCurvesAllowed);
        envelope.requireSignedBy(point, identity, target, sequence);
        return key;
    }

    Counter counter() {
        return Counter.of(sequence, envelope.fingerprint(target));
    }

    /** Whether it names its curve in its algorithm (RFC 9864), so that the answer may too. */
    boolean isFullySpecified() {
        return envelope instanceof CoseEnvelope cose
                && (cose.sign1().hasAlgorithm(Curve.ED25519.fullySpecifiedAlgorithm())
                        || cose.sign1().hasAlgorithm(Curve.P256.fullySpecifiedAlgorithm()));
    }

    /** About how much memory it holds while it waits. */
    int weight() {
        return Math.toIntExact(envelope.bytes().length + Registration.weigh(parameters, document.links()) / 4);
    }
}
