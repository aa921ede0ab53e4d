package dev.roost.app.rest;

import static java.util.concurrent.CompletableFuture.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Throwables;
import com.google.common.primitives.Longs;
import dev.roost.app.cli.Durations;
import dev.roost.app.client.GatewayAddress;
import dev.roost.broker.command.CommandConflict;
import dev.roost.broker.command.Mailboxes;
import dev.roost.broker.command.StoredCommand;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Instruction;
import dev.roost.verifier.internal.Quote;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Consumes;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Delete;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.QueryValue;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** Queues, shows and cancels a device's commands. */
@Controller("/api/v1/devices")
@ExecuteOn(TaskExecutors.BLOCKING)
@Consumes(MediaType.ALL)
final class CommandController {
    private static final List<String> COMMAND_MEMBERS = List.of("name", "value", "expiresIn");
    private static final List<String> HANDOVER_MEMBERS = List.of("gatewayIdentity", "address", "expiresIn");
    private static final Duration DEFAULT_LIFETIME = Duration.ofDays(1);

    private final Mailboxes mailboxes;
    private final DeviceViews devices;

    CommandController(Mailboxes mailboxes, DeviceViews devices) {
        this.mailboxes = mailboxes;
        this.devices = devices;
    }

    /** Queues a command for the device's next wake. */
    @Post("/{identity}/commands")
    CompletableFuture<HttpResponse<JsonNode>> send(String identity, @Body byte[] body) {
        JsonNode request = Inputs.object(body, COMMAND_MEMBERS);
        return queue(identity, request, () -> new Instruction.Action(required(request, "name"), value(request)));
    }

    /** Queues the command that makes the device trust another gateway. */
    @Post("/{identity}/handover")
    CompletableFuture<HttpResponse<JsonNode>> handOver(String identity, @Body byte[] body) {
        JsonNode request = Inputs.object(body, HANDOVER_MEMBERS);
        return queue(
                identity,
                request,
                () -> new Instruction.Handover(
                        Inputs.identity(required(request, "gatewayIdentity")),
                        Optional.ofNullable(Inputs.text(request, "address"))
                                .map(text -> GatewayAddress.parse(text).toString())));
    }

    /** Lists the device's commands, newest first. */
    @Get("/{identity}/commands")
    JsonNode list(
            String identity, @QueryValue(defaultValue = "") String limit, @QueryValue(defaultValue = "") String after) {
        int size = Inputs.limit(limit);
        long cursor = after.isEmpty() ? Long.MAX_VALUE : number(after, "after is the 'next' of an earlier page");
        List<StoredCommand> found = mailboxes.below(known(identity), cursor, size + 1);
        ObjectNode page = JsonNodeFactory.instance.objectNode();
        ArrayNode items = page.putArray("items");
        found.stream().limit(size).map(CommandViews::show).forEach(items::add);
        return page.put(
                "next", found.size() > size ? Long.toString(found.get(size - 1).number()) : null);
    }

    /** Shows a command and what became of it. */
    @Get("/{identity}/commands/{id}")
    JsonNode show(String identity, String id) {
        return require(mailboxes.find(known(identity), id(id)), id);
    }

    /** Cancels a command that is still queued. */
    @Delete("/{identity}/commands/{id}")
    CompletableFuture<JsonNode> cancel(String identity, String id) {
        return orConflict(mailboxes.cancel(known(identity), id(id))).thenApply(found -> require(found, id));
    }

    private CompletableFuture<HttpResponse<JsonNode>> queue(
            String identity, JsonNode request, Supplier<Instruction> instruction) {
        Identity device = known(identity);
        try {
            return orConflict(mailboxes.queue(device, instruction.get(), lifetime(request)))
                    .thenApply(command -> HttpResponse.created(
                            CommandViews.show(command),
                            URI.create("/api/v1/devices/" + device + "/commands/" + command.number())));
        } catch (IllegalArgumentException e) {
            throw Problem.badRequest(String.valueOf(e.getMessage()));
        }
    }

    private Identity known(String identity) {
        Identity device = Inputs.identity(identity);
        devices.require(device);
        return device;
    }

    private static String required(JsonNode request, String member) {
        String text = Inputs.text(request, member);
        if (text == null) {
            throw Problem.badRequest("the body needs a " + member);
        }
        return text;
    }

    private static Optional<Instruction.Value> value(JsonNode request) {
        JsonNode value = request.path("value");
        return switch (value.getNodeType()) {
            case MISSING, NULL -> Optional.empty();
            case NUMBER -> Optional.of(new Instruction.Numeric(value.doubleValue()));
            case BOOLEAN -> Optional.of(new Instruction.Flag(value.booleanValue()));
            case STRING -> Optional.of(new Instruction.Text(value.textValue()));
            default -> throw Problem.badRequest("value must be a number, a string or a boolean");
        };
    }

    private static Duration lifetime(JsonNode request) {
        String text = Inputs.text(request, "expiresIn");
        return text == null ? DEFAULT_LIFETIME : Durations.parse(text);
    }

    private static long id(String text) {
        return number(text, "a command's id is a whole number");
    }

    private static long number(String text, String rule) {
        Long number = Longs.tryParse(text);
        if (number == null || number < 0) {
            throw Problem.badRequest(rule + ", not " + Quote.of(text));
        }
        return number;
    }

    private static JsonNode require(Optional<StoredCommand> command, String id) {
        return CommandViews.show(
                command.orElseThrow(() -> new Problem(HttpStatus.NOT_FOUND, "the device has no command " + id)));
    }

    private static <T> CompletableFuture<T> orConflict(CompletableFuture<T> change) {
        return change.exceptionallyCompose(failure -> failedFuture(
                Throwables.getRootCause(failure) instanceof CommandConflict conflict
                        ? new Problem(HttpStatus.CONFLICT, String.valueOf(conflict.getMessage()))
                        : failure));
    }
}
