package dev.roost.broker.coap;

import dev.roost.broker.Ingest;
import dev.roost.coap.Answer;
import dev.roost.coap.Call;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;

/** What the long and the short path have in common. */
final class Readings {
    private static final Answer CREATED = Answer.of(ResponseCode.CREATED);
    private static final Answer CHANGED = Answer.of(ResponseCode.CHANGED);

    private Readings() {}

    static Ingest.Incoming in(Call call) throws Refusal {
        Ingest.Incoming message =
                new Ingest.Incoming(call.payload(), call.contentFormat(), call.channel(), call.isTrusted());
        try {
            call.requireSignable();
            if (!call.query().isEmpty()) {
                throw new Refusal(Reason.MALFORMED, "a reading has no query");
            }
        } catch (Refusal refusal) {
            throw message.orWorse(refusal);
        }
        return message;
    }

    /** Max-Age 0 tells the device to ask for its commands. */
    static void answer(Call call, CompletableFuture<Ingest.Result> result, BooleanSupplier commandsWait) {
        call.respondWhen(result, outcome -> {
            if (outcome == Ingest.Result.REPEAT) {
                call.markAsRepeat();
            }
            Answer answer = outcome == Ingest.Result.FIRST_OF_TOPIC ? CREATED : CHANGED;
            return commandsWait.getAsBoolean() ? answer.withMaxAge(0) : answer;
        });
    }
}
