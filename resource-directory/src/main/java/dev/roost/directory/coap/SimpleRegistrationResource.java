package dev.roost.directory.coap;

import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;

import dev.roost.coap.Answer;
import dev.roost.coap.Call;
import dev.roost.coap.Resource;
import dev.roost.directory.Challenges;
import dev.roost.directory.RegistrationQuery;
import dev.roost.directory.plain.Fence;
import dev.roost.directory.plain.PlainRegistrations;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.Limits;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;

/**
 * {@code /.well-known/rd} (RFC 9176, section 5.1). The gateway fetches links only from the address that asked, and
 * only after an Echo has shown that it receives, so nobody can aim the gateway at someone else.
 */
public final class SimpleRegistrationResource implements Resource {
    private static final List<String> PATH = List.of(".well-known", "rd");
    private static final int FETCHES_AT_ONCE = 256;

    private final Set<InetSocketAddress> fetching = ConcurrentHashMap.newKeySet();
    private final PlainRegistrations plain;
    private final Challenges challenges;

    public SimpleRegistrationResource(PlainRegistrations plain, Clock clock) {
        this.plain = plain;
        this.challenges = new Challenges(clock);
    }

    @Override
    public boolean serves(List<String> path) {
        return PATH.equals(path);
    }

    @Override
    public int bodyLimit(Call call) {
        return plain.rights().mayWritePlain(call.peerIdentity()) ? plain.maxBytes() : Limits.MESSAGE_BYTES;
    }

    @Override
    public void handle(Call call) throws Refusal {
        if (call.method() != Code.POST) {
            call.respond(Answer.onlyMethods("POST"));
            return;
        }
        plain.rights().requireMayWritePlain(call.peerIdentity());
        RegistrationQuery query = Fence.query(call.query());
        PlainRegistrations.nameIn(query);
        if (query.base().isPresent() || call.payload().length > 0) {
            throw new Refusal(Reason.MALFORMED, "a simple registration has no base and no payload");
        }
        String address = RegistrationResource.sender(call).toString();
        if (call.echo().filter(echo -> challenges.isMet(address, echo)).isEmpty()) {
            call.respond(call.refusing(new Refusal(Reason.CHALLENGE, "repeat with this Echo option"))
                    .withEcho(challenges.issue(address)));
            return;
        }
        if (fetching.size() >= FETCHES_AT_ONCE) {
            throw new Refusal(Reason.OVERLOADED, "the gateway is still fetching links for other simple registrations");
        }
        if (!fetching.add(call.peer())) {
            throw new Refusal(Reason.OVERLOADED, "the gateway is still waiting for your /.well-known/core");
        }
        call.respondWhen(call.fetchFromPeer(".well-known/core", ContentFormat.LINK_FORMAT, plain.maxBytes())
                .whenComplete((fetched, failure) -> fetching.remove(call.peer()))
                .thenCompose(fetched -> register(query, call, fetched)));
    }

    private CompletableFuture<Answer> register(RegistrationQuery query, Call call, Answer fetched) {
        if (fetched.code() == ResponseCode.GATEWAY_TIMEOUT) {
            return completedFuture(Answer.error(
                    ResponseCode.GATEWAY_TIMEOUT, "fetch-failed", "your /.well-known/core did not answer"));
        }
        if (fetched.code() == ResponseCode.REQUEST_ENTITY_INCOMPLETE) {
            return completedFuture(Answer.error(
                    ResponseCode.BAD_GATEWAY,
                    "fetch-failed",
                    "the blocks of your /.well-known/core do not fit together"));
        }
        if (fetched.code() != ResponseCode.CONTENT
                || (fetched.contentFormat() != ContentFormat.LINK_FORMAT
                        && fetched.contentFormat() != ContentFormat.NONE)) {
            return completedFuture(Answer.error(
                    ResponseCode.BAD_GATEWAY,
                    "fetch-failed",
                    "your /.well-known/core gave " + fetched.code() + ", not link format"));
        }
        try {
            return plain.register(query, fetched.payload(), RegistrationResource.sender(call), true)
                    .thenApply(handle -> Answer.of(ResponseCode.CHANGED));
        } catch (Refusal refusal) {
            return failedFuture(refusal);
        }
    }
}
