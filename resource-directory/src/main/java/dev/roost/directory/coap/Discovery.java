package dev.roost.directory.coap;

import dev.roost.coap.Answer;
import dev.roost.coap.Call;
import dev.roost.coap.Resource;
import dev.roost.directory.link.Attribute;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkPage;
import dev.roost.directory.link.LinkQuery;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.ContentFormat;
import java.util.List;
import java.util.stream.Stream;
import org.eclipse.californium.core.coap.CoAP.Code;

/** {@code /.well-known/core}: the gateway's entry points, filtered as RFC 6690 says. */
public final class Discovery implements Resource {
    private static final List<String> PATH = List.of(".well-known", "core");
    private static final Attribute LINK_FORMAT = new Attribute("ct", "40");
    private static final Attribute OBSERVABLE = new Attribute("obs", null);
    private static final List<Link> DIRECTORY = List.of(
            new Link("/rd", List.of(new Attribute("rt", "core.rd"), LINK_FORMAT)),
            new Link("/rd-lookup/ep", List.of(new Attribute("rt", "core.rd-lookup-ep"), LINK_FORMAT, OBSERVABLE)),
            new Link("/rd-lookup/res", List.of(new Attribute("rt", "core.rd-lookup-res"), LINK_FORMAT, OBSERVABLE)));

    private final List<Link> links;

    public Discovery(List<Link> besideDirectory) {
        links = Stream.concat(DIRECTORY.stream(), besideDirectory.stream()).toList();
    }

    @Override
    public boolean serves(List<String> path) {
        return PATH.equals(path);
    }

    @Override
    public boolean answersMulticast() {
        return true;
    }

    @Override
    public void handle(Call call) throws Refusal {
        if (call.method() != Code.GET) {
            call.respond(Answer.onlyMethods("GET"));
        } else if (!call.accepts(ContentFormat.LINK_FORMAT)) {
            call.respond(Answer.notAcceptable("link format (40)"));
        } else {
            LinkQuery query = LinkQuery.parse(call.query());
            LinkPage page = new LinkPage(query);
            for (Link link : links) {
                if (query.matches(link)) {
                    page.add(link);
                }
            }
            call.respond(Answer.content(ContentFormat.LINK_FORMAT, page.toBytes()));
        }
    }

    @Override
    public boolean isPublic() {
        return true;
    }
}
