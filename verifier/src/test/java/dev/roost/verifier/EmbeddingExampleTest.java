package dev.roost.verifier;

import static dev.roost.verifier.Samples.ED25519;
import static dev.roost.verifier.Samples.pack;
import static dev.roost.verifier.Samples.withSignature;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.Envelope;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalDouble;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Runs the example in docs/verifier.md. */
class EmbeddingExampleTest {
    private final Identity trusted = ED25519.secret().identity();
    private final String pk = Base64Url.encode(ED25519.topic().key().encoded());
    private final List<String> shown = new ArrayList<>();

    private void example(String pkOther, List<byte[]> notifications) throws Refusal {
        // example starts
        Topic topic = Topic.of(DeviceKey.fromLookup(trusted, pk, pkOther), "/temp");
        Verifier verifier = Verifier.create();
        Counter last = Counter.START;
        for (byte[] payload : notifications) {
            try {
                if (verifier.verifyForwarded(topic, payload, 18, last) instanceof VerifiedReading reading) {
                    last = reading.counter();
                    reading.records().forEach(record -> show(record.name() + " = " + record.value()));
                }
            } catch (Refusal refusal) {
                show("refused: " + refusal.reason());
            }
        }
        // example ends
    }

    private void show(String line) {
        shown.add(line);
    }

    @Test
    void theExampleShowsEachGenuineReadingOnce() throws Refusal {
        byte[] forged = withSignature(served(9000), signature -> new byte[64]);

        example(null, List.of(served(5000), served(5000), served(4999), forged, served(5001)));

        String reading = "t = " + OptionalDouble.of(21.5);
        assertThat(shown).containsExactly(reading, "refused: replay", "refused: bad-signature", reading);
    }

    @Test
    void theManualHasTheSameLines() throws IOException {
        String source = Files.readString(Path.of("src/test/java/dev/roost/verifier/EmbeddingExampleTest.java"));
        Matcher example = Pattern.compile("// example starts(.*?)// example ends", Pattern.DOTALL)
                .matcher(source);

        assertThat(example.find()).isTrue();
        assertThat(Files.readString(Path.of("../docs/verifier.md")))
                .containsIgnoringWhitespaces("```java" + example.group(1) + "```");
    }

    private byte[] served(long sequence) throws Refusal {
        return Envelope.parse(ED25519.cose(sequence, 1, pack()), 18).forwarded(trusted, sequence);
    }
}
