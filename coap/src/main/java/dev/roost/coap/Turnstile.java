package dev.roost.coap;

import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.eclipse.californium.core.network.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * Holds requests, in their order, until the gateway has caught up with what the others stored before they came. All
 * that arrive during one query to the database share the next.
 */
final class Turnstile {
    private static final long BYTES = 32 << 20;
    private static final int OVERHEAD_BYTES = 2048;

    private final Supplier<CompletableFuture<?>> catchUp;
    private final ProtocolExecutor protocol;
    private List<Waiting> waiting = new ArrayList<>();
    private long bytes;
    private boolean asking;

    private record Waiting(Exchange exchange, Runnable pass, Consumer<Throwable> turnBack) {}

    Turnstile(Supplier<CompletableFuture<?>> catchUp, ProtocolExecutor protocol) {
        this.catchUp = catchUp;
        this.protocol = protocol;
    }

    void hold(Exchange exchange, Runnable pass, Consumer<Throwable> turnBack) {
        if (!add(new Waiting(exchange, pass, turnBack))) {
            turnBack.accept(new Refusal(Reason.OVERLOADED, "too many messages are waiting for the database"));
        }
    }

    private synchronized boolean add(Waiting request) {
        if (bytes > BYTES) {
            return false;
        }
        bytes += OVERHEAD_BYTES + 3L * request.exchange.getRequest().getBytes().length;
        waiting.add(request);
        if (!asking) {
            askForWaiting();
        }
        return true;
    }

    private synchronized void askForWaiting() {
        asking = !waiting.isEmpty();
        if (asking) {
            List<Waiting> batch = waiting;
            waiting = new ArrayList<>();
            bytes = 0;
            var unused =
                    catchUp.get().whenComplete((done, failure) -> protocol.runLater(() -> release(batch, failure)));
        }
    }

    private void release(List<Waiting> batch, @Nullable Throwable failure) {
        try {
            for (Waiting request : batch) {
                request.exchange.execute(failure == null ? request.pass : () -> request.turnBack.accept(failure));
            }
        } finally {
            askForWaiting();
        }
    }
}
