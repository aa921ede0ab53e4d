package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.roost.app.csv.CsvException;
import dev.roost.app.provisioning.DeviceSheet;
import dev.roost.registry.Device;
import dev.roost.registry.DeviceRegistry;
import dev.roost.registry.Fleet;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Body;
import io.micronaut.http.annotation.Consumes;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Post;
import io.micronaut.http.annotation.Produces;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.util.List;
import java.util.Optional;

/** Devices in and out as CSV. */
@Controller("/api/v1/devices")
@ExecuteOn(TaskExecutors.BLOCKING)
final class SpreadsheetController {
    private final DeviceRegistry registry;

    SpreadsheetController(DeviceRegistry registry) {
        this.registry = registry;
    }

    /** Authorizes every row of a CSV file, or none. It never lifts a revocation; with dryRun it changes nothing. */
    @Post("/import")
    @Consumes(MediaType.ALL)
    JsonNode importDevices(@Body byte[] body, HttpRequest<?> request) {
        boolean trial = Inputs.onlySwitch(request, "dryRun");
        DeviceSheet.Contents contents;
        try {
            contents = DeviceSheet.read(body);
        } catch (CsvException e) {
            throw Problem.badRequest(e.getMessage() + "; nothing was imported");
        }
        Fleet.Imported imported = registry.fleet().importAll(contents.devices(), trial);
        ObjectNode result = JsonNodeFactory.instance
                .objectNode()
                .put("dryRun", trial)
                .put("added", imported.added())
                .put("updated", imported.updated())
                .put("unchanged", imported.unchanged());
        ArrayNode revoked = result.putArray("revoked");
        imported.revoked().forEach(identity -> revoked.add(identity.toString()));
        contents.ignoredColumns().forEach(result.putArray("ignoredColumns")::add);
        return result;
    }

    /** Gives the authorized and active devices as CSV. */
    @Get("/export")
    @Produces(MediaType.ALL)
    HttpResponse<byte[]> exportDevices() {
        List<Device> devices =
                registry.fleet().list(Optional.empty(), Integer.MAX_VALUE, true, identity -> true).stream()
                        .flatMap(identity -> registry.find(identity).stream())
                        .filter(device -> !device.revoked())
                        .toList();
        return HttpResponse.ok(DeviceSheet.write(devices))
                .contentType("text/csv; charset=utf-8")
                .header("Content-Disposition", "attachment; filename=\"devices.csv\"");
    }
}
