package dev.roost.app.rest;

import com.google.common.io.Files;
import io.micronaut.http.HttpResponse;
import io.micronaut.http.HttpStatus;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.regex.Pattern;

/** Files from one folder of the class path. */
record StaticFiles(String folder) {
    /** No segment starts with a dot and nothing is escaped, so a name has one spelling and stays in its folder. */
    static final String NAME = "(?:\\w[\\w.-]{0,99}/){0,8}(?:\\w[\\w.-]{0,99})?";

    private static final Pattern NAMES = Pattern.compile(NAME);
    private static final Map<String, String> TYPES = Map.of(
            "html", "text/html; charset=utf-8",
            "css", "text/css; charset=utf-8",
            "js", "text/javascript; charset=utf-8",
            "json", "application/json",
            "webmanifest", "application/manifest+json",
            "svg", "image/svg+xml",
            "png", "image/png",
            "ico", "image/x-icon",
            "woff2", "font/woff2");

    /** A name that is empty or ends in a slash means that folder's index.html. */
    HttpResponse<byte[]> serve(String name) {
        String file = name.isEmpty() || name.endsWith("/") ? name + "index.html" : name;
        String type = TYPES.get(Files.getFileExtension(file));
        if (type == null || !NAMES.matcher(file).matches()) {
            throw missing();
        }
        try (InputStream content = StaticFiles.class.getResourceAsStream("/" + folder + "/" + file)) {
            if (content == null) {
                throw missing();
            }
            return HttpResponse.ok(content.readAllBytes())
                    .header("Content-Type", type)
                    .header("Cache-Control", "no-cache");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Problem missing() {
        return new Problem(HttpStatus.NOT_FOUND, "there is no such file");
    }
}
