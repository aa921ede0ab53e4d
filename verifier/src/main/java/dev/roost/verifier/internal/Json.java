package dev.roost.verifier.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** Strict JSON: UTF-8, one value, no duplicate names, nothing after the end, and a bounded depth. */
public final class Json {
    static final JsonMapper MAPPER = JsonMapper.builder(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(Limits.DEPTH)
                            .build())
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    // Otherwise names from the network would pile up in a shared table.
                    .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
                    .build())
            .build();

    private Json() {}

    public static JsonNode decode(byte[] bytes, String what, Reason reason) throws Refusal {
        try (JsonParser parser = MAPPER.createParser(text(bytes, what, reason))) {
            JsonNode value = MAPPER.readTree(parser);
            if (value == null) {
                throw new Refusal(reason, what + " is empty");
            }
            if (parser.nextToken() != null) {
                throw new Refusal(reason, what + " goes on after the end of its JSON");
            }
            return value;
        } catch (StreamConstraintsException e) {
            throw new Refusal(reason, what + " is nested more than 16 deep, or has a number of over 1000 digits");
        } catch (JsonProcessingException e) {
            JsonLocation location = e.getLocation();
            String where = location == null ? "" : " at character " + location.getCharOffset();
            throw new Refusal(reason, what + " is not valid JSON" + where + ": " + Quote.of(e.getOriginalMessage()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String text(byte[] bytes, String what, Reason reason) throws Refusal {
        try {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException e) {
            throw new Refusal(reason, what + " is not UTF-8");
        }
    }

    static JsonNode object(byte[] bytes, String what) throws Refusal {
        JsonNode value = decode(bytes, what, Reason.MALFORMED);
        if (!value.isObject()) {
            throw new Refusal(Reason.MALFORMED, what + " is not a JSON object");
        }
        return value;
    }

    static String string(JsonNode object, String name, String what) throws Refusal {
        JsonNode member = object.path(name);
        if (!member.isTextual()) {
            throw new Refusal(Reason.MALFORMED, what + " needs the string \"" + name + "\"");
        }
        return member.textValue();
    }

    static CarriedNumber sequence(JsonNode object, String name, String what) throws Refusal {
        JsonNode member = object.path(name);
        if (!member.isIntegralNumber() || !member.canConvertToLong()) {
            throw new Refusal(Reason.MALFORMED, what + " needs the whole number \"" + name + "\"");
        }
        return new CarriedNumber(Window.requireInRange(member.longValue()), Long.BYTES);
    }
}
