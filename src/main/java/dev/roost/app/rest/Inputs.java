package dev.roost.app.rest;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.CharMatcher;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Json;
import dev.roost.verifier.internal.Quote;
import io.micronaut.http.HttpRequest;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads what a request holds, and names the cause when it is wrong. */
final class Inputs {
    private static final int DEFAULT_LIMIT = 100;
    private static final BigInteger MAX_LIMIT = BigInteger.valueOf(1000);
    private static final Pattern DIGITS = Pattern.compile("[0-9]{1,40}");

    private Inputs() {}

    static Identity identity(String text) {
        try {
            return Identity.parse(text);
        } catch (IllegalArgumentException e) {
            throw Problem.badRequest(String.valueOf(e.getMessage()));
        }
    }

    /** Part of an identity as a person types it, in lower case and without its separators. */
    static String digits(String typed) {
        return CharMatcher.whitespace()
                .or(CharMatcher.anyOf(":-"))
                .removeFrom(typed)
                .toLowerCase(Locale.ROOT);
    }

    static int limit(String text) {
        if (text.isEmpty()) {
            return DEFAULT_LIMIT;
        }
        int limit = DIGITS.matcher(text).matches()
                ? new BigInteger(text).min(MAX_LIMIT).intValue()
                : 0;
        if (limit == 0) {
            throw Problem.badRequest("limit is a whole number from 1, not " + Quote.of(text));
        }
        return limit;
    }

    /** A route's one parameter, which guards a change; so a misspelt one is an error, and never means "off". */
    static boolean onlySwitch(HttpRequest<?> request, String name) {
        for (String given : request.getParameters().names()) {
            if (!given.equals(name)) {
                throw Problem.badRequest("the only parameter here is " + name + ", not " + Quote.of(given));
            }
        }
        String value = request.getParameters().getFirst(name).orElse("false");
        if (!Set.of("", "true", "false").contains(value)) {
            throw Problem.badRequest(name + " is true or false, not " + Quote.of(value));
        }
        return !value.equals("false");
    }

    /** A JSON object with no other members than these, so that a misspelt one is not silently lost. */
    static JsonNode object(byte[] body, List<String> members) {
        JsonNode object;
        try {
            object = Json.decode(body, "the body", Reason.MALFORMED);
        } catch (Refusal refusal) {
            throw Problem.badRequest(refusal.explanation());
        }
        if (!object.isObject()) {
            throw Problem.badRequest("the body is not a JSON object");
        }
        object.fieldNames().forEachRemaining(name -> {
            if (!members.contains(name)) {
                throw Problem.badRequest(
                        "the member " + Quote.of(name) + " is not one of " + String.join(", ", members));
            }
        });
        return object;
    }

    /** A string member; null if it is left out, or is null. */
    static @Nullable String text(JsonNode object, String name) {
        if (object.hasNonNull(name) && !object.get(name).isTextual()) {
            throw Problem.badRequest(name + " must be a string");
        }
        return object.path(name).textValue();
    }

    /** A boolean member; empty if it is left out, or is null. */
    static Optional<Boolean> flag(JsonNode object, String name) {
        if (object.hasNonNull(name) && !object.get(name).isBoolean()) {
            throw Problem.badRequest(name + " must be true or false");
        }
        return object.hasNonNull(name) ? Optional.of(object.get(name).booleanValue()) : Optional.empty();
    }
}
