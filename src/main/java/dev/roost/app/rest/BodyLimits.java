package dev.roost.app.rest;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.CompletableFuture.completedFuture;

import io.micronaut.core.annotation.Order;
import io.micronaut.http.HttpMethod;
import io.micronaut.http.HttpRequest;
import io.micronaut.http.HttpStatus;
import io.micronaut.http.ServerHttpRequest;
import io.micronaut.http.annotation.RequestFilter;
import io.micronaut.http.annotation.ServerFilter;
import io.micronaut.http.body.ByteBody;
import io.micronaut.http.server.annotation.PreMatching;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Subscriber;
import org.reactivestreams.Subscription;

/** Keeps bodies small, but for the routes that take whole files. Nothing reads a body before the token is checked. */
@ServerFilter(ServerFilter.MATCH_ALL_PATTERN)
@Order(30)
final class BodyLimits {
    static final int FILE_BYTES = 32 * 1024 * 1024;

    private static final int USUAL_BYTES = 64 * 1024;
    private static final Set<String> FILE_ROUTES = Set.of("/api/v1/devices/import");

    @RequestFilter
    @PreMatching
    CompletableFuture<HttpRequest<?>> limit(HttpRequest<?> request) {
        ByteBody body = ((ServerHttpRequest<?>) request).byteBody();
        int limit = limitFor(request);
        OptionalLong length = body.expectedLength();
        CompletableFuture<Boolean> fits;
        if (length.isPresent()) {
            fits = completedFuture(length.getAsLong() <= limit);
        } else if (request.getMethod() == HttpMethod.GET || request.getMethod() == HttpMethod.HEAD) {
            // These are never read, and may come without a token.
            fits = completedFuture(true);
        } else {
            Count count = new Count(limit);
            body.split(ByteBody.SplitBackpressureMode.FASTEST)
                    .toByteArrayPublisher()
                    .subscribe(count);
            fits = count.fits;
        }
        return fits.thenApply(fit -> {
            if (!fit) {
                throw new Problem(HttpStatus.REQUEST_ENTITY_TOO_LARGE, describe(request));
            }
            return request;
        });
    }

    static String describe(HttpRequest<?> request) {
        return "a body for this route has at most " + limitFor(request) + " bytes";
    }

    private static int limitFor(HttpRequest<?> request) {
        return request.getMethod() == HttpMethod.POST && FILE_ROUTES.contains(request.getPath())
                ? FILE_BYTES
                : USUAL_BYTES;
    }

    /** Measures a chunked or compressed body as it comes, and stops at the limit. */
    private static final class Count implements Subscriber<byte[]> {
        final CompletableFuture<Boolean> fits = new CompletableFuture<>();
        private long room;
        private @Nullable Subscription subscription;

        Count(int limit) {
            room = limit;
        }

        @Override
        public void onSubscribe(Subscription given) {
            subscription = given;
            given.request(1);
        }

        @Override
        public void onNext(byte[] part) {
            room -= part.length;
            if (room < 0) {
                requireNonNull(subscription).cancel();
                fits.complete(false);
            } else {
                requireNonNull(subscription).request(1);
            }
        }

        @Override
        public void onError(Throwable failure) {
            fits.completeExceptionally(failure);
        }

        @Override
        public void onComplete() {
            fits.complete(true);
        }
    }
}
