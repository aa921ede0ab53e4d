package dev.roost.verifier.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.util.List;
import java.util.Optional;

/** A JWS (RFC 7515), compact or flattened, whose protected header names identity, target and number. */
public record JwsEnvelope(
        byte[] bytes, int contentFormat, Header header, byte[] signed, byte[] payload, byte[] signature)
        implements Envelope {
    /** The members of the protected header that the protocol gives a meaning. */
    public record Header(String alg, String kid, String url, CarriedNumber seq) {}

    static JwsEnvelope parseCompact(byte[] message) throws Refusal {
        String[] parts = new String(message, US_ASCII).split("\\.", -1);
        if (parts.length != 3) {
            throw new Refusal(Reason.MALFORMED, "a compact JWS has three parts, not " + parts.length);
        }
        return fromParts(message, ContentFormat.TEXT, parts[0], parts[1], parts[2]);
    }

    static JwsEnvelope parseFlattened(byte[] message) throws Refusal {
        JsonNode object = Json.object(message, "the envelope");
        if (object.has(JssEnvelope.PROTECTED) || object.has(JssEnvelope.SIGNATURE)) {
            throw new Refusal(Reason.MALFORMED, "JSS ends with exactly ,\"jss.signature\":\"<base64url>\"}");
        }
        for (String forbidden : List.of("header", "signatures", "crit")) {
            if (object.has(forbidden)) {
                throw new Refusal(Reason.MALFORMED, "a flattened JWS must not have \"" + forbidden + "\"");
            }
        }
        String what = "a flattened JWS";
        return fromParts(
                message,
                ContentFormat.JSON,
                Json.string(object, "protected", what),
                Json.string(object, "payload", what),
                Json.string(object, "signature", what));
    }

    private static JwsEnvelope fromParts(
            byte[] message, int contentFormat, String header, String payload, String signature) throws Refusal {
        String what = "the protected header";
        JsonNode members = Json.object(Base64Url.decode(header, what), what);
        if (members.has("crit")) {
            throw new Refusal(Reason.MALFORMED, "the protected header must not have \"crit\"");
        }
        return new JwsEnvelope(
                message,
                contentFormat,
                new Header(
                        Json.string(members, "alg", what),
                        Json.string(members, "kid", what),
                        Json.string(members, "url", what),
                        Json.sequence(members, "seq", what)),
                (header + "." + payload).getBytes(US_ASCII),
                Base64Url.decode(payload, "the payload"),
                Base64Url.decode(signature, "the signature"));
    }

    /** Throws IllegalArgumentException if JOSE has no algorithm for the key's curve. */
    public static byte[] seal(SigningKey key, Binding binding, byte[] payload, boolean flattened) {
        ObjectNode members = Json.MAPPER
                .createObjectNode()
                .put("alg", algorithmOf(key))
                .put("kid", binding.identity().toString())
                .put("url", binding.target())
                .put("seq", binding.sequence());
        String header = Base64Url.encode(members.toString().getBytes(UTF_8));
        String body = Base64Url.encode(payload);
        String signature = Base64Url.encode(key.sign((header + "." + body).getBytes(US_ASCII)));
        String message = flattened
                ? Json.MAPPER
                        .createObjectNode()
                        .put("protected", header)
                        .put("payload", body)
                        .put("signature", signature)
                        .toString()
                : header + "." + body + "." + signature;
        return message.getBytes(US_ASCII);
    }

    static String algorithmOf(SigningKey key) {
        return key.curve()
                .joseAlgorithm()
                .orElseThrow(() -> new IllegalArgumentException(key.curve() + " has no JOSE algorithm; use COSE"));
    }

    @Override
    public CarriedNumber number() {
        return header.seq();
    }

    @Override
    public String algorithm() {
        return Quote.of(header.alg());
    }

    @Override
    public boolean algorithmFits(Curve curve) {
        return curve.fitsJose(header.alg());
    }

    @Override
    public byte[] signingInput(Identity identity, String target, long sequence) {
        return signed;
    }

    @Override
    public Optional<String> misdirection(Identity identity, String target) {
        if (!header.kid().equals(identity.toString())) {
            return Optional.of("kid is not " + identity);
        }
        return header.url().equals(target) ? Optional.empty() : Optional.of("url is not this request's target");
    }
}
