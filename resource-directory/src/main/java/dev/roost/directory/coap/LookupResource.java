package dev.roost.directory.coap;

import static java.util.Objects.requireNonNull;

import dev.roost.coap.Answer;
import dev.roost.coap.Call;
import dev.roost.coap.Observation;
import dev.roost.coap.Resource;
import dev.roost.directory.Directory;
import dev.roost.directory.Lookup;
import dev.roost.directory.link.LinkQuery;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.ContentFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.californium.core.coap.CoAP.Code;

/** {@code /rd-lookup/res} and {@code /rd-lookup/ep}. */
public final class LookupResource implements Resource {
    private static final Map<List<String>, Lookup.Kind> KINDS = Map.of(
            List.of("rd-lookup", "res"), Lookup.Kind.RESOURCES, List.of("rd-lookup", "ep"), Lookup.Kind.ENDPOINTS);

    private final Directory directory;
    private final LookupObservers observers;

    public LookupResource(Directory directory, LookupObservers observers) {
        this.directory = directory;
        this.observers = observers;
    }

    @Override
    public boolean serves(List<String> path) {
        return KINDS.containsKey(path);
    }

    @Override
    public void handle(Call call) throws Refusal {
        if (call.method() != Code.GET) {
            call.respond(Answer.onlyMethods("GET"));
            return;
        }
        if (!call.accepts(ContentFormat.LINK_FORMAT)) {
            call.respond(Answer.notAcceptable("link format (40)"));
            return;
        }
        Lookup lookup = new Lookup(
                requireNonNull(KINDS.get(call.path())),
                LinkQuery.parse(call.query()),
                call.site().origin(),
                call.site().link());
        Optional<Observation> observation = observers.hasRoom() ? call.observe() : Optional.empty();
        if (observation.isPresent()) {
            observers.add(lookup, observation.get(), call);
        } else {
            call.respondLater(() -> Answer.content(
                    ContentFormat.LINK_FORMAT, directory.find(lookup).document()));
        }
    }
}
