package dev.roost.directory.coap;

import dev.roost.coap.Answer;
import dev.roost.coap.Call;
import dev.roost.coap.Resource;
import dev.roost.directory.Handles;
import dev.roost.directory.RegistrationQuery;
import dev.roost.directory.plain.Fence;
import dev.roost.directory.plain.PlainRegistrations;
import dev.roost.directory.plain.Sender;
import dev.roost.directory.signed.ChannelRegistrar;
import dev.roost.directory.signed.Registrar;
import dev.roost.directory.signed.SignedRegistrations;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.EnvelopeFormats;
import dev.roost.verifier.internal.Limits;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;

/** {@code /rd} and {@code /rd/<handle>}, for devices that sign and, where allowed, for clients that do not. */
public final class RegistrationResource implements Resource {
    private final Registrar registrar;
    private final SignedRegistrations signed;
    private final ChannelRegistrar inChannel;
    private final PlainRegistrations plain;
    private final CommandsWait commandsWait;

    /** Says whether the answer to a message should tell the device to ask for commands. */
    public interface CommandsWait {
        boolean test(long handle, boolean signed);
    }

    public RegistrationResource(
            Registrar registrar,
            ChannelRegistrar inChannel,
            SignedRegistrations signed,
            PlainRegistrations plain,
            CommandsWait commandsWait) {
        this.registrar = registrar;
        this.inChannel = inChannel;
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
        return isUnsigned(call) && plain.rights().mayWritePlain(call.peerIdentity())
                ? plain.maxBytes()
                : Limits.MESSAGE_BYTES;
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
            call.respondWhen(
                    registrar.register(
                            call.signedTarget(),
                            call.query(),
                            call.payload(),
                            call.contentFormat(),
                            call.peer(),
                            call.isTrusted(),
                            call::inNameOf),
                    verdict -> answer(call, verdict));
        }
    }

    private static boolean isUnsigned(Call call) {
        return EnvelopeFormats.isBare(call.payload(), call.contentFormat())
                || (call.payload().length == 0 && call.contentFormat() == ContentFormat.NONE);
    }

    private Answer answer(Call call, Registrar.Verdict verdict) {
        if (verdict instanceof Registrar.Registered registered) {
            Answer answer = Answer.of(ResponseCode.CREATED, ContentFormat.COSE_SIGN1, registered.signedAnswer())
                    .withLocation(Handles.location(registered.handle()));
            if (registered.repeat()) {
                call.markAsRepeat();
            }
            return commandsWait.test(registered.handle(), true) ? answer.withMaxAge(0) : answer;
        }
        return call.refusing(new Refusal(Reason.CHALLENGE, "register again with this Echo value as roost-echo"))
                .withEcho(((Registrar.Challenged) verdict).echo());
    }

    private void registerUnsigned(Call call) throws Refusal {
        Optional<Identity> peer = call.peerIdentity();
        boolean own = peer.isPresent() && inChannel.isOwn(peer.get(), RegistrationQuery.parse(call.query()));
        if (!own) {
            plain.rights().requireMayWritePlain(peer);
        }
        if (call.contentFormat() != ContentFormat.LINK_FORMAT && call.contentFormat() != ContentFormat.NONE) {
            throw new Refusal(Reason.UNSUPPORTED_FORMAT, "an unsigned registration is in link format (40)");
        }
        CompletableFuture<Long> stored = own
                ? inChannel.register(peer.get(), RegistrationQuery.parse(call.query()), call.payload())
                : plain.register(Fence.query(call.query()), call.payload(), sender(call), false);
        call.respondWhen(
                stored,
                handle -> withHint(Answer.of(ResponseCode.CREATED).withLocation(Handles.location(handle)), handle));
    }

    private Answer withHint(Answer answer, long handle) {
        return commandsWait.test(handle, false) ? answer.withMaxAge(0) : answer;
    }

    private void change(Call call, long handle) throws Refusal {
        Optional<Identity> device = signed.ownerOf(handle);
        Optional<Identity> peer = call.peerIdentity();
        if (device.isPresent() && !device.equals(peer) && call.method() != Code.GET && call.method() != Code.FETCH) {
            throw new Refusal(
                    Reason.SIGNATURE_REQUIRED,
                    "only the device changes its registration: by registering again, or in its own channel");
        }
        if (call.method() != Code.DELETE && call.method() != Code.POST) {
            call.respond(Answer.onlyMethods("POST and DELETE"));
            return;
        }
        if (device.isEmpty()) {
            plain.rights().requireMayWritePlain(peer);
        }
        if (call.method() == Code.DELETE) {
            CompletableFuture<?> removal =
                    device.isPresent() ? inChannel.remove(device.get()) : plain.remove(handle, peer);
            call.respondWhen(removal, removed -> Answer.of(ResponseCode.DELETED));
            return;
        }
        if (call.payload().length > 0) {
            throw new Refusal(Reason.MALFORMED, "an update has no payload; register again to change the links");
        }
        CompletableFuture<Long> update = device.isPresent()
                ? inChannel.update(device.get(), RegistrationQuery.parse(call.query()))
                : plain.update(handle, Fence.query(call.query()), sender(call));
        call.respondWhen(update, updated -> withHint(Answer.of(ResponseCode.CHANGED), handle));
    }

    static Sender sender(Call call) {
        return new Sender(call.peerOrigin(), call.site().link(), call.peerIdentity());
    }
}
