package dev.roost.app.cost;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.CoseEnvelope;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.JssEnvelope;
import dev.roost.verifier.internal.JwsEnvelope;
import dev.roost.verifier.internal.RegistrationAnswer;
import dev.roost.verifier.internal.SigningKey;
import java.time.Instant;
import java.util.List;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;

/** Measures signed readings on the short path, and the registration that comes before them. */
final class SignedTraffic {
    private static final String HANDLE = "abcd";
    private static final String SHORT_PATH = "s/" + HANDLE + "/0";
    private static final String TOPIC = "/temp";
    /** A sensor some weeks old. */
    private static final long SEQUENCE = 10_000;

    private final SigningKey key;
    private final Reading reading;
    private final Binding toTopic;
    private final Binding toDirectory;
    private final byte[] links;

    SignedTraffic(Curve curve, Reading reading) {
        this.reading = reading;
        key = SigningKey.generate(curve);
        toTopic = new Binding(key.identity(), "/ps/data/" + key.identity() + TOPIC, SEQUENCE);
        toDirectory = new Binding(key.identity(), "/rd", SEQUENCE);
        links = ("<" + TOPIC + ">;pk=\"" + Base64Url.encode(key.publicPoint().encode()) + "\"").getBytes(UTF_8);
    }

    Traffic cose() {
        return traffic(
                CoseEnvelope.seal(key, toTopic, reading.senml(), 1, false),
                CoseEnvelope.seal(key, toDirectory, links, 2, false));
    }

    Traffic jws() {
        return traffic(
                JwsEnvelope.seal(key, toTopic, reading.senml(), false),
                JwsEnvelope.seal(key, toDirectory, links, false));
    }

    Traffic jss() {
        return traffic(
                JssEnvelope.seal(key, toTopic, reading.values()), JwsEnvelope.seal(key, toDirectory, links, true));
    }

    private Traffic traffic(byte[] envelope, byte[] registration) {
        Request request = Request.newPost();
        request.setPayload(registration).getOptions().setUriPath("rd");
        Response answer = new Response(CoAP.ResponseCode.CREATED);
        Binding answered = new Binding(key.identity(), "/rd/" + HANDLE, SEQUENCE);
        answer.setPayload(RegistrationAnswer.seal(SigningKey.generate(key.curve()), false, answered, Instant.now()))
                .getOptions()
                .setLocationPath("rd/" + HANDLE)
                .setContentFormat(ContentFormat.COSE_SIGN1);
        return new Traffic(
                CoapBytes.alone(CoapBytes.put(SHORT_PATH, envelope)),
                new Conversation(List.of(CoapBytes.exchanged(request)), List.of(CoapBytes.exchanged(answer))));
    }
}
