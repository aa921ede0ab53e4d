package dev.roost.coap;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * What a listener serves.
 *
 * @param resources the first that serves a path gets its requests
 * @param catchUp if other gateways share the data, completes once this one knows all that they had stored when it was called
 */
public record Service(
        List<Resource> resources,
        RefusalListener refusals,
        Gate gate,
        Tunnel tunnel,
        Optional<SecurePort> securePort,
        Optional<Supplier<CompletableFuture<?>>> catchUp) {}
