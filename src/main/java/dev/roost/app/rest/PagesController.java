package dev.roost.app.rest;

import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.MediaType;
import io.micronaut.http.annotation.Controller;
import io.micronaut.http.annotation.Get;
import io.micronaut.http.annotation.Produces;
import java.util.regex.Pattern;

/** The pages for browsers. They hold no data, so they need no token. */
@Controller
@Produces(MediaType.ALL)
final class PagesController {
    static final Pattern PATHS = Pattern.compile("/|/console(?:/" + StaticFiles.NAME + ")?");

    private static final StaticFiles CONSOLE = new StaticFiles("console");

    @Get
    HttpResponse<byte[]> home() {
        return redirect("console/");
    }

    @Get(uris = {"/console", "/console/{+file}"})
    HttpResponse<byte[]> console(HttpRequest<?> request) {
        String path = request.getPath();
        return path.startsWith("/console/") ? CONSOLE.serve(path.substring("/console/".length())) : home();
    }

    /** The target is relative, so that it also holds behind a proxy that adds a prefix. */
    static HttpResponse<byte[]> redirect(String target) {
        return HttpResponse.<byte[]>status(HttpStatus.FOUND).header("Location", target);
    }
}
