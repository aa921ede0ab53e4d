package dev.roost.broker.coap;

import dev.roost.broker.Ingest;
import dev.roost.broker.command.Mailboxes;
import dev.roost.coap.Answer;
import dev.roost.coap.Call;
import dev.roost.coap.Resource;
import dev.roost.directory.Handles;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.eclipse.californium.core.coap.CoAP.Code;

/** {@code /s/<handle>/<n>}: a reading for the n-th link of a registration, in the fewest bytes. */
public final class ShortPathResource implements Resource {
    /** An index has one spelling. */
    private static final Map<String, Integer> INDEXES =
            IntStream.range(0, 100).boxed().collect(Collectors.toUnmodifiableMap(String::valueOf, index -> index));

    private final Ingest ingest;
    private final Mailboxes mailboxes;

    public ShortPathResource(Ingest ingest, Mailboxes mailboxes) {
        this.ingest = ingest;
        this.mailboxes = mailboxes;
    }

    @Override
    public boolean serves(List<String> path) {
        return !path.isEmpty() && path.get(0).equals("s");
    }

    /** The sensor has gone back to sleep. */
    @Override
    public boolean isQuiet() {
        return true;
    }

    @Override
    public boolean toleratesDuplicates() {
        return true;
    }

    @Override
    public void handle(Call call) throws Refusal {
        if (call.method() != Code.PUT) {
            call.respond(Answer.onlyMethods("PUT"));
            return;
        }
        Ingest.Incoming message = Readings.in(call);
        List<String> path = call.path();
        if (path.size() != 3) {
            throw message.orWorse(new Refusal(Reason.UNKNOWN_TOPIC, "a short path is /s/<handle>/<n>"));
        }
        int index = INDEXES.getOrDefault(path.get(2), -1);
        long handle = Handles.parse(path.get(1));
        Identity device = ingest.ownerOf(handle)
                .orElseThrow(() -> message.orWorse(new Refusal(Reason.UNKNOWN_TOPIC, "no device has this handle")));
        call.inNameOf(device);
        Readings.answer(
                call, ingest.onShortPath(device, index, message), () -> mailboxes.waitFor(device, !message.isBare()));
    }
}
