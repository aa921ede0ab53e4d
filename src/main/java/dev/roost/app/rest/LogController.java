package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.net.HostAndPort;
import com.google.common.net.InetAddresses;
import com.google.common.primitives.Longs;
import dev.roost.app.operations.AuditEntry;
import dev.roost.app.operations.AuditLog;
import dev.roost.registry.DeviceRegistry;
import dev.roost.registry.RecentRefusal;
import dev.roost.registry.RefusalLog;
import dev.roost.verifier.internal.Quote;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;

/** The audit log and the refusal log, each newest first. */
@Controller("/api/v1")
@ExecuteOn(TaskExecutors.BLOCKING)
final class LogController {
    private final AuditLog audit;
    private final RefusalLog refusals;

    LogController(AuditLog audit, DeviceRegistry registry) {
        this.audit = audit;
        this.refusals = registry.refusals();
    }

    @Get("/audit")
    JsonNode audit(
            HttpRequest<?> request,
            @QueryValue(defaultValue = "") String limit,
            @QueryValue(defaultValue = "") String after) {
        Caller.of(request).requireAdmin();
        int size = Inputs.limit(limit);
        Long cursor = after.isEmpty() ? Long.valueOf(Long.MAX_VALUE) : Longs.tryParse(after);
        if (cursor == null || cursor < 0) {
            throw Problem.badRequest("after is the 'next' of an earlier page, not " + Quote.of(after));
        }
        List<AuditEntry> found = audit.below(cursor, size + 1);
        ObjectNode page = JsonNodeFactory.instance.objectNode();
        page.putArray("items")
                .addAll(found.stream().limit(size).map(LogController::view).toList());
        return page.put(
                "next", found.size() > size ? Long.toString(found.get(size - 1).id()) : null);
    }

    @Get("/refusals")
    JsonNode refusals(@QueryValue(defaultValue = "") String identity, @QueryValue(defaultValue = "") String limit) {
        int size = Inputs.limit(limit);
        List<RecentRefusal> found = identity.isEmpty() ? refusals.newest(size) : refusals.of(Inputs.identity(identity));
        ObjectNode page = JsonNodeFactory.instance.objectNode();
        page.putArray("items")
                .addAll(found.stream().limit(size).map(LogController::view).toList());
        return page;
    }

    private static ObjectNode view(AuditEntry entry) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("at", entry.at().toString())
                .put("token", entry.token())
                .put("action", entry.action())
                .put("subject", entry.subject())
                .put("status", entry.status() == AuditEntry.UNANSWERED ? null : Integer.valueOf(entry.status()));
    }

    private static ObjectNode view(RecentRefusal refusal) {
        return JsonNodeFactory.instance
                .objectNode()
                .put("at", refusal.at().truncatedTo(ChronoUnit.MILLIS).toString())
                .put("identity", Objects.toString(refusal.identity(), null))
                .put(
                        "peer",
                        HostAndPort.fromParts(
                                        InetAddresses.toAddrString(
                                                refusal.peer().getAddress()),
                                        refusal.peer().getPort())
                                .toString())
                .put("reason", refusal.reason().toString())
                .put("explanation", refusal.explanation())
                .put("count", refusal.count());
    }
}
