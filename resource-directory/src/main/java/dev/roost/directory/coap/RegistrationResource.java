package dev.roost.directory.coap;

import dev.roost.coap.Answer;
import dev.roost.coap.Call;
import dev.roost.coap.Resource;
import dev.roost.coap.Site;
import dev.roost.directory.Handles;
import dev.roost.directory.plain.Fence;
import dev.roost.directory.plain.PlainRegistrations;
import dev.roost.directory.plain.Sender;
import dev.roost.directory.signed.Registrar;
import dev.roost.directory.signed.SignedRegistrations;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.EnvelopeFormats;
import dev.roost.verifier.internal.Limits;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;

/** {@code /rd} and {@code /rd/<handle>}, for devices that sign and, where allowed, for clients that do not. */
public final class RegistrationResource implements Resource {
    private final Registrar registrar;
    private final SignedRegistrations signed;
    private final Optional<PlainRegistrations> plain;
    private final LongPredicate commandsWait;

    /** The predicate says, for a handle, whether to tell its device to ask for commands. */
    public RegistrationResource(
            Registrar registrar,
            SignedRegistrations signed,
            Optional<PlainRegistrations> plain,
            LongPredicate commandsWait) {
        this.registrar = registrar;
        this.signed = signed;
        this.plain = plain;
        this.commandsWait = commandsWait;
    }

    @Override
    public boolean serves(List<String> path) {
        return (path.size() == 1 || path.size() == 2) && path.get(0).equals("rd");
    }

    @Override
    public int bodyLimit(Call call) {
        return plain.filter(allowed -> isUnsigned(call))
                .map(PlainRegistrations::maxBytes)
                .orElse(Limits.MESSAGE_BYTES);
    }

    @Override
    public void handle(Call call) throws Refusal {
        if (call.path().size() == 2) {
            change(call, Handles.parse(call.path().get(1)));
        } else if (call.method() != Code.POST) {
            call.respond(Answer.onlyMethods("POST"));
        } else if (isUnsigned(call)) {
            registerUnsigned(call);
        } else {
            call.respondWhen(registrar
                    .register(
                            call.signedTarget(),
                            call.query(),
                            call.payload(),
                            call.contentFormat(),
                            call.peer(),
                            call::inNameOf)
                    .thenApply(verdict -> answer(call, verdict)));
        }
    }

    private static boolean isUnsigned(Call call) {
        return EnvelopeFormats.isBare(call.payload(), call.contentFormat())
                || (call.payload().length == 0 && call.contentFormat() == ContentFormat.NONE);
    }

    private Answer answer(Call call, Registrar.Verdict verdict) {
        if (verdict instanceof Registrar.Registered registered) {
            Answer answer = Answer.of(ResponseCode.CREATED, ContentFormat.COSE_SIGN1, registered.signedAnswer())
                    .withLocation(registered.location());
            long handle = Handles.parse(registered.location().substring("/rd/".length()));
            return commandsWait.test(handle) ? answer.withMaxAge(0) : answer;
        }
        return call.refusing(new Refusal(Reason.CHALLENGE, "register again with this Echo value as roost-echo"))
                .withEcho(((Registrar.Challenged) verdict).echo());
    }

    private void registerUnsigned(Call call) throws Refusal {
        PlainRegistrations registrations = requireUnsigned(plain);
        if (call.contentFormat() != ContentFormat.LINK_FORMAT && call.contentFormat() != ContentFormat.NONE) {
            throw new Refusal(Reason.UNSUPPORTED_FORMAT, "an unsigned registration is in link format (40)");
        }
        call.respondWhen(registrations
                .register(Fence.query(call.query()), call.payload(), sender(call), false)
                .thenApply(handle -> Answer.of(ResponseCode.CREATED).withLocation(Handles.location(handle))));
    }

    private void change(Call call, long handle) throws Refusal {
        boolean reads = call.method() == Code.GET || call.method() == Code.FETCH;
        if (!reads && signed.ownerOf(handle).isPresent()) {
            throw new Refusal(
                    Reason.SIGNATURE_REQUIRED, "only the device changes its registration, by registering again");
        }
        if (call.method() == Code.DELETE) {
            call.respondWhen(
                    requireUnsigned(plain).remove(handle).thenApply(removed -> Answer.of(ResponseCode.DELETED)));
        } else if (call.method() == Code.POST) {
            PlainRegistrations registrations = requireUnsigned(plain);
            if (call.payload().length > 0) {
                throw new Refusal(Reason.MALFORMED, "an update has no payload; register again to change the links");
            }
            call.respondWhen(registrations
                    .update(handle, Fence.query(call.query()), sender(call))
                    .thenApply(updated -> Answer.of(ResponseCode.CHANGED)));
        } else {
            call.respond(Answer.onlyMethods("POST and DELETE"));
        }
    }

    static PlainRegistrations requireUnsigned(Optional<PlainRegistrations> plain) throws Refusal {
        return plain.orElseThrow(() -> new Refusal(
                Reason.SIGNATURE_REQUIRED, "this gateway takes only signed registrations (see --allow-unsigned)"));
    }

    static Sender sender(Call call) {
        return new Sender(Site.originOf(call.peer()), call.site().link());
    }
}
