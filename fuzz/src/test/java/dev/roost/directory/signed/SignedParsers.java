package dev.roost.directory.signed;

import static dev.roost.fuzz.Samples.DEVICE;
import static dev.roost.fuzz.Samples.KEY;
import static dev.roost.fuzz.Samples.REGISTRATION;
import static dev.roost.fuzz.Samples.key;
import static dev.roost.fuzz.Samples.links;

import dev.roost.directory.link.Attribute;
import dev.roost.fuzz.Parser;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.CoseEnvelope;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.JwsEnvelope;
import java.util.List;

/** A signed registration. */
public final class SignedParsers {
    private static final byte[] SEALED = CoseEnvelope.seal(KEY, REGISTRATION, links(), 1, true);

    private SignedParsers() {}

    public static List<Parser> all() {
        String member = Base64Url.encode(key(Curve.P256, 2).publicPoint().encode());
        return List.of(
                Parser.ofBytes(
                        "signed registration",
                        Refusal.class,
                        input -> request(List.of(), input).prove(true),
                        SEALED,
                        JwsEnvelope.seal(KEY, REGISTRATION, links(), false)),
                Parser.ofQuery(
                        "signed query",
                        options -> request(options, SEALED),
                        "ep=" + KEY.identity() + "&d=a&lt=60&roost-echo=AAAA&et=x"),
                Parser.ofBytes(
                        "links in a channel", Refusal.class, input -> DeviceLinks.parseOf(DEVICE, input), links()),
                Parser.ofBytes(
                        "device links",
                        Refusal.class,
                        input -> DeviceLinks.parse(input).kitMembers(DEVICE),
                        links(new Attribute("kit", member)),
                        links(new Attribute("pk-other", "AQID"))));
    }

    private static SignedRequest request(List<String> options, byte[] message) throws Refusal {
        return SignedRequest.parse(REGISTRATION.target(), options, message, ContentFormat.NONE);
    }
}
