package dev.roost.app.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.upokecenter.cbor.CBORObject;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.CoseEnvelope;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.Envelope;
import dev.roost.verifier.internal.SigningKey;
import dev.roost.verifier.internal.TopicPaths;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DocumentedBytesTest {
    @Test
    void theProtocolsWorkedReadingIsWhatTheCodeMakes() throws IOException, Refusal {
        byte[] seed = new byte[32];
        Arrays.fill(seed, (byte) 0x52);
        SigningKey key = new SigningKey(Curve.ED25519, seed);
        String target = TopicPaths.target(key.identity(), "/temp");
        byte[] payload = CBORObject.NewArray()
                .Add(CBORObject.NewMap().Add(0, "t").Add(2, 21.5))
                .EncodeToBytes();
        byte[] envelope = CoseEnvelope.seal(key, new Binding(key.identity(), target, 258), payload, 1, false);
        byte[] signed = Envelope.parse(envelope, 18).signingInput(key.identity(), target, 258);

        assertThat(Files.readString(Path.of("../docs/protocol.md")))
                .contains(Stream.of(key.publicPoint().encode(), key.identity().toBytes(), payload, signed, envelope)
                        .map(bytes -> "`" + HexFormat.of().formatHex(bytes) + "`")
                        .toList())
                .contains(Base64Url.encode(key.publicPoint().encode()));
    }
}
