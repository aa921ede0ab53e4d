package dev.roost.channel.coap;

import dev.roost.channel.edhoc.Responder;
import dev.roost.coap.Answer;
import dev.roost.coap.Call;
import dev.roost.coap.Resource;
import java.util.List;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.OptionSet;
import org.eclipse.californium.core.coap.Response;

/** {@code /.well-known/edhoc} (RFC 9528, appendix A.2). */
public record EdhocResource(ChannelServer server, Responder responder) implements Resource {
    private static final int BODY_BYTES = 1024;

    @Override
    public boolean serves(List<String> path) {
        return ChannelOptions.EDHOC_PATH.equals(path);
    }

    @Override
    public int bodyLimit(Call call) {
        return BODY_BYTES;
    }

    @Override
    public boolean isPublic() {
        return true;
    }

    /** Forged addresses could otherwise take every place for a handshake. */
    @Override
    public boolean needsProvenAddress() {
        return responder.isBusy();
    }

    @Override
    public void handle(Call call) {
        if (call.method() != Code.POST) {
            call.respond(Answer.onlyMethods("POST"));
            return;
        }
        call.respondWhen(server.handshake(call.payload(), call.peer()), outcome -> {
            if (outcome instanceof Outcome.Refused refused) {
                refused.failure().peer().ifPresent(call::inNameOf);
                var unused = call.refusing(Errors.asRefusal(refused.failure()));
                return answer(refused.response());
            }
            return answer(((Outcome.Answered) outcome).response());
        });
    }

    private static Answer answer(Response response) {
        OptionSet options = response.getOptions();
        Answer answer = Answer.of(response.getCode(), options.getContentFormat(), response.getPayload());
        return options.hasMaxAge() ? answer.withMaxAge(options.getMaxAge()) : answer;
    }
}
