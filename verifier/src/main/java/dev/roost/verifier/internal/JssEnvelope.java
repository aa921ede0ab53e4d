package dev.roost.verifier.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * A JSON Sensor Signature: a flat object that is readable as it stands, with its signature as the last member.
 *
 * @param payload the signed bytes: the message without that last member
 */
public record JssEnvelope(
        byte[] bytes,
        byte[] payload,
        JsonNode members,
        String alg,
        Optional<String> url,
        CarriedNumber number,
        byte[] signature)
        implements Envelope {
    static final String PROTECTED = "jss.protected";
    static final String SIGNATURE = "jss.signature";

    private static final String SEQUENCE = "measurement_id";
    private static final String SIGNATURE_START = ",\"" + SIGNATURE + "\":\"";
    private static final String SIGNATURE_END = "\"}";

    static boolean matches(byte[] message) {
        String text = byteForByte(message);
        int start = text.lastIndexOf(SIGNATURE_START);
        return start >= 0
                && text.endsWith(SIGNATURE_END)
                && text.indexOf('"', start + SIGNATURE_START.length()) == text.length() - SIGNATURE_END.length();
    }

    static JssEnvelope parse(byte[] message) throws Refusal {
        String text = byteForByte(message);
        int start = text.lastIndexOf(SIGNATURE_START);
        byte[] signature = Base64Url.decode(
                text.substring(start + SIGNATURE_START.length(), text.length() - SIGNATURE_END.length()), SIGNATURE);
        byte[] signed = Arrays.copyOf(message, start + 1);
        signed[start] = '}';

        JsonNode members = Json.object(signed, "the envelope");
        for (Map.Entry<String, JsonNode> member : members.properties()) {
            if (!member.getKey().equals(PROTECTED)) {
                checkMember(member.getKey(), member.getValue());
            }
        }
        JsonNode header = members.path(PROTECTED);
        if (header.has("crit")) {
            throw new Refusal(Reason.MALFORMED, "jss.protected must not have \"crit\"");
        }
        for (Map.Entry<String, JsonNode> member : header.properties()) {
            if (ReservedNames.contains(member.getKey())) {
                throw ReservedNames.refusal(member.getKey());
            }
        }
        Optional<String> url =
                header.has("url") ? Optional.of(Json.string(header, "url", PROTECTED)) : Optional.empty();
        return new JssEnvelope(
                message,
                signed,
                members,
                Json.string(header, "alg", PROTECTED),
                url,
                Json.sequence(members, SEQUENCE, "JSS"),
                signature);
    }

    /** Signs numbers, strings and booleans, by name. */
    public static byte[] seal(SigningKey key, Binding binding, Map<String, ?> values) {
        ObjectNode members = Json.MAPPER.createObjectNode();
        members.putObject(PROTECTED).put("alg", JwsEnvelope.algorithmOf(key)).put("url", binding.target());
        values.forEach((name, value) -> {
            if (name.equals(SEQUENCE) || ReservedNames.contains(name)) {
                throw new IllegalArgumentException(Quote.of(name) + " cannot name a value in JSS");
            }
            members.set(name, Json.MAPPER.valueToTree(value));
        });
        String signed = members.put(SEQUENCE, binding.sequence()).toString();
        String signature = Base64Url.encode(key.sign(signed.getBytes(UTF_8)));
        return (signed.substring(0, signed.length() - 1) + SIGNATURE_START + signature + SIGNATURE_END).getBytes(UTF_8);
    }

    private static void checkMember(String name, JsonNode value) throws Refusal {
        if (ReservedNames.contains(name)) {
            throw ReservedNames.refusal(name);
        }
        if (!value.isNumber() && !value.isTextual() && !value.isBoolean()) {
            throw new Refusal(
                    Reason.MALFORMED, "the JSS member " + Quote.of(name) + " is not a number, string or boolean");
        }
    }

    private static String byteForByte(byte[] message) {
        return new String(message, StandardCharsets.ISO_8859_1);
    }

    @Override
    public int contentFormat() {
        return ContentFormat.JSON;
    }

    @Override
    public String algorithm() {
        return Quote.of(alg);
    }

    @Override
    public boolean algorithmFits(Curve curve) {
        return curve.fitsJose(alg);
    }

    @Override
    public byte[] signingInput(Identity identity, String target, long sequence) {
        return payload;
    }

    @Override
    public boolean namesTarget() {
        return url.isPresent();
    }

    @Override
    public Optional<String> misdirection(Identity identity, String target) {
        return url.filter(named -> !named.equals(target)).map(named -> "url is not this request's target");
    }

    @Override
    public List<ResolvedRecord> records(String topicPath, Instant arrival) throws Refusal {
        ArrayNode pack = Json.MAPPER.createArrayNode();
        for (Map.Entry<String, JsonNode> member : members.properties()) {
            String name = member.getKey();
            JsonNode value = member.getValue();
            if (!name.equals(PROTECTED) && !name.equals(SEQUENCE)) {
                pack.addObject().put("n", name).set(value.isNumber() ? "v" : value.isBoolean() ? "vb" : "vs", value);
            }
        }
        return SenmlResolver.resolve(SenmlReader.fromJson(pack), topicPath, arrival);
    }
}
