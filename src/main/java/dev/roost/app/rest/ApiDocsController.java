package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Produces;
import io.micronaut.scheduling.TaskExecutors;
import io.micronaut.scheduling.annotation.ExecuteOn;
import java.io.IOException;
import java.io.InputStream;
import java.util.Properties;
import java.util.Set;
import java.util.regex.Pattern;

/** The OpenAPI document and Swagger UI. They are the same on every gateway, so they need no token. */
@Controller
@Produces(MediaType.ALL)
@ExecuteOn(TaskExecutors.BLOCKING)
final class ApiDocsController {
    static final Pattern PATHS = Pattern.compile("/openapi\\.json|/docs(?:/" + StaticFiles.NAME + ")?");

    private static final StaticFiles OWN = new StaticFiles("api-docs");
    private static final Set<String> FROM_SWAGGER = Set.of("swagger-ui.css", "swagger-ui-bundle.js");

    private final ApiDocument document;
    private final StaticFiles swagger;

    ApiDocsController(ApiDocument document) throws IOException {
        this.document = document;
        Properties webjar = new Properties();
        try (InputStream source =
                getClass().getResourceAsStream("/META-INF/maven/org.webjars/swagger-ui/pom.properties")) {
            webjar.load(source);
        }
        swagger = new StaticFiles("META-INF/resources/webjars/swagger-ui/" + webjar.getProperty("version"));
    }

    @Get("/openapi.json")
    @Produces({MediaType.APPLICATION_JSON, MediaType.ALL})
    JsonNode document() {
        return document.json();
    }

    @Get(uris = {"/docs", "/docs/{+file}"})
    HttpResponse<byte[]> page(HttpRequest<?> request) {
        if (!request.getPath().startsWith("/docs/")) {
            return PagesController.redirect("docs/");
        }
        String file = request.getPath().substring("/docs/".length());
        return (FROM_SWAGGER.contains(file) ? swagger : OWN).serve(file);
    }
}
