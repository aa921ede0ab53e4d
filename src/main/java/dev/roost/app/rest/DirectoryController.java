package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Iterables;
import com.google.common.primitives.Ints;
import dev.roost.directory.Directory;
import dev.roost.directory.Lookup;
import dev.roost.directory.link.Criterion;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkParser;
import dev.roost.directory.link.LinkQuery;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Quote;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.List;
import java.util.Map;

/** The resource directory's lookups, for those who have no CoAP client. */
@Controller("/api/v1/directory")
@ExecuteOn(TaskExecutors.BLOCKING)
final class DirectoryController {
    private static final Map<String, Lookup.Kind> KINDS =
            Map.of("res", Lookup.Kind.RESOURCES, "ep", Lookup.Kind.ENDPOINTS);

    private final Directory directory;

    DirectoryController(Directory directory) {
        this.directory = directory;
    }

    /** Looks up resources (res) or endpoints (ep), with RFC 9176's filters joined by &amp; in filter. Sensors' topics are paths. */
    @Get("/{kind}")
    JsonNode lookUp(
            String kind,
            @QueryValue(defaultValue = "") String filter,
            @QueryValue(defaultValue = "") String limit,
            @QueryValue(defaultValue = "") String after)
            throws Refusal {
        Lookup.Kind wanted = KINDS.get(kind);
        if (wanted == null) {
            throw new Problem(HttpStatus.NOT_FOUND, "the lookups are res and ep");
        }
        int size = Inputs.limit(limit);
        Integer skip = after.isEmpty() ? Integer.valueOf(0) : Ints.tryParse(after);
        if (skip == null || skip < 0) {
            throw Problem.badRequest("after is the 'next' of an earlier page, not " + Quote.of(after));
        }
        List<Link> links;
        try {
            List<Criterion> criteria = LinkQuery.parse(
                            Splitter.on('&').trimResults().splitToList(filter))
                    .criteria();
            links = LinkParser.parse(directory
                    .find(new Lookup(wanted, new LinkQuery(criteria, skip, size + 1L), "", ""))
                    .document());
        } catch (Refusal refusal) {
            if (refusal.reason() == Reason.OVERLOADED) {
                throw refusal;
            }
            throw Problem.badRequest(refusal.explanation());
        }
        ObjectNode page = JsonNodeFactory.instance.objectNode();
        ArrayNode items = page.putArray("items");
        for (Link link : Iterables.limit(links, size)) {
            ArrayNode attributes =
                    items.addObject().put("target", link.target()).putArray("attributes");
            link.attributes()
                    .forEach(attribute ->
                            attributes.addObject().put("name", attribute.name()).put("value", attribute.value()));
        }
        return page.put("next", links.size() > size ? Long.toString((long) skip + size) : null);
    }
}
