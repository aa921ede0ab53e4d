package dev.roost.broker.command.coap;

import dev.roost.broker.Ingest;
import dev.roost.broker.command.Courier;
import dev.roost.coap.Answer;
import dev.roost.coap.Call;
import dev.roost.coap.Resource;
import dev.roost.directory.Handles;
import dev.roost.directory.plain.Fence;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.Receipt;
import dev.roost.verifier.internal.TopicPaths;
import java.util.List;
import java.util.Optional;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;

/** {@code /ps/data/<identity>/_ask} and {@code /s/<handle>/c}: a receipt in, the next command out. */
public final class AskResource implements Resource {
    private static final Answer NOTHING_WAITS = Answer.of(ResponseCode.CHANGED);

    private final Courier courier;

    public AskResource(Courier courier) {
        this.courier = courier;
    }

    @Override
    public boolean serves(List<String> path) {
        return isShort(path)
                || (path.size() == 4
                        && path.get(3).equals(Receipt.SEGMENT)
                        && path.get(0).equals("ps")
                        && path.get(1).equals("data")
                        && Fence.looksLikeIdentity(path.get(2)));
    }

    private static boolean isShort(List<String> path) {
        return path.size() == 3
                && path.get(2).equals(Receipt.SHORT_SEGMENT)
                && path.get(0).equals("s");
    }

    /** A second copy is a repeat or a replay. */
    @Override
    public boolean toleratesDuplicates() {
        return true;
    }

    @Override
    public void handle(Call call) throws Refusal {
        if (call.method() != Code.POST) {
            call.respond(Answer.onlyMethods("POST"));
            return;
        }
        Ingest.Incoming message =
                new Ingest.Incoming(call.payload(), call.contentFormat(), Optional.empty(), call.isTrusted());
        if (!call.query().isEmpty()) {
            throw message.orWorse(new Refusal(Reason.MALFORMED, "a request for commands has no query"));
        }
        List<String> path = call.path();
        Identity device = (isShort(path)
                        ? courier.ownerOf(Handles.parse(path.get(1)))
                        : TopicPaths.identity(path.get(2)))
                .orElseThrow(() -> message.orWorse(
                        new Refusal(Reason.UNKNOWN_TOPIC, "no device has this handle or lower-case identity")));
        call.inNameOf(device);
        call.respondWhen(
                courier.ask(device, message, call::markAsRepeat),
                command -> command.map(signed -> Answer.of(ResponseCode.CHANGED, ContentFormat.COSE_SIGN1, signed))
                        .orElse(NOTHING_WAITS));
    }
}
