package dev.roost.app.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.roost.app.cli.CommandFailure;
import dev.roost.verifier.internal.Quote;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** A file of readings in JSON: one after another, in arrays, or in pages of the REST API. */
final class SavedHistory {
    private static final Pattern START = Pattern.compile(
            "[\\s\\[]*+\\{\\s*+(?:\"items\"\\s*+:\\s*+\\[|\"identity\"\\s*+:\\s*+\"\\w{32}\"\\s*+,\\s*+\"topic\"\\s*+:\\s*+\"/ps/data/)");

    // With a name given twice, another reader of the file might see another value than the one that was checked.
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .build();

    private SavedHistory() {}

    static boolean looksLike(byte[] file) {
        return START.matcher(new String(file, UTF_8)).lookingAt();
    }

    /** Holds one reading or page in memory at a time. */
    static void read(InputStream in, Consumer<JsonNode> each) throws IOException {
        try (JsonParser parser = JSON.createParser(in)) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token != JsonToken.START_ARRAY && token != JsonToken.END_ARRAY) {
                    JsonNode value = JSON.readTree(parser);
                    boolean page = value.path("items").isArray() && !value.has("records");
                    (page ? value.get("items") : List.of(value)).forEach(each);
                }
            }
        } catch (JsonProcessingException e) {
            String where =
                    e.getLocation() == null ? "" : " in line " + e.getLocation().getLineNr();
            throw new CommandFailure(
                    "the history is not JSON as 'roost history --signed' writes it" + where + ": "
                            + Quote.of(e.getOriginalMessage()),
                    e);
        } catch (CharConversionException e) {
            // Jackson takes zero bytes at the start for UTF-32, and reports what follows as an I/O error.
            throw new CommandFailure("the history is binary, not JSON as 'roost history --signed' writes it", e);
        }
    }

    static JsonNode parse(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
