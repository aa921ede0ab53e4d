package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import dev.roost.store.Database;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Produces;

/** HTTP is the last listener to start and the first to stop, so an answer means that all of them serve. */
@Controller
final class HealthController {
    static final String PATH = "/health";

    private final Database database;

    HealthController(Database database) {
        this.database = database;
    }

    @Get(PATH)
    @Produces({MediaType.APPLICATION_JSON, MediaType.ALL})
    JsonNode health() {
        if (!database.isHealthy()) {
            throw new Problem(
                    HttpStatus.SERVICE_UNAVAILABLE,
                    "the database cannot be written, or is damaged; the log has the cause");
        }
        return JsonNodeFactory.instance.objectNode().put("status", "UP");
    }
}
