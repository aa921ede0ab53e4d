package dev.roost.radio.frame;

import static dev.roost.radio.Samples.hex;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledIfSystemProperty(named = "roost.shared", matches = ".+")
class VectorsTest {
    private static JsonNode vectors(String name) throws IOException {
        return new ObjectMapper()
                .readTree(Path.of(System.getProperty("roost.shared"), "vectors", name)
                        .toFile());
    }

    private static byte[] field(JsonNode vector, String name) {
        return hex(vector.get(name).asText());
    }

    @ParameterizedTest
    @CsvSource({"ccm-rfc3610/packets.json, 24", "ccmstar-ieee802154/annex-c.json, 3"})
    void ccmStarGivesThePublishedBytes(String file, int count) throws Exception {
        JsonNode vectors = vectors(file);
        assertThat(vectors).hasSize(count);
        for (JsonNode vector : vectors) {
            byte[] key = field(vector, "key");
            byte[] nonce = field(vector, "nonce");
            int tag = vector.get("tagLength").asInt();
            assertThat(CcmStar.seal(key, nonce, tag, field(vector, "aad"), field(vector, "plaintext")))
                    .isEqualTo(field(vector, "ciphertextAndTag"));
            assertThat(CcmStar.open(key, nonce, tag, field(vector, "aad"), field(vector, "ciphertextAndTag")))
                    .isEqualTo(field(vector, "plaintext"));
        }
    }

    @Test
    void theStandardsDataFrameOpens() throws Exception {
        JsonNode vector = vectors("ccmstar-ieee802154/annex-c.json").get(1);
        MacFrame frame = MacFrame.parse(field(vector, "securedFrameWithoutFcs"));

        assertThat(frame.hop())
                .isEqualTo(new Hop(
                        0x4321,
                        MacAddress.ofExtended(0xacde480000000001L),
                        MacAddress.ofExtended(0xacde480000000002L)));
        assertThat(frame.counter()).isEqualTo(5);
        assertThat(frame.open(field(vector, "key"), frame.source().value(), SecurityLevel.ENC))
                .isEqualTo(field(vector, "plaintext"));
    }
}
