package dev.roost.app.serve;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.roost.coap.RefusalListener;
import dev.roost.store.Timing;
import dev.roost.verifier.Reason;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.EnumSet;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** The metrics. Their names are public. All but the refusals are read only when Prometheus asks. */
final class Metrics {
    final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Map<Reason, Counter> refusals = Maps.toMap(
            EnumSet.allOf(Reason.class),
            reason -> Counter.builder("roost.refusals")
                    .description("CoAP requests refused")
                    .tag("reason", reason.toString())
                    .register(registry));

    RefusalListener counting(RefusalListener next) {
        return (identity, peer, refusal) -> {
            requireNonNull(refusals.get(refusal.reason())).increment();
            next.refused(identity, peer, refusal);
        };
    }

    void watch(Vitals vitals) {
        // A counter holds its source weakly, but the gauges below keep it alive.
        FunctionCounter.builder("roost.readings", vitals, Vitals::readings)
                .description("Readings stored")
                .register(registry);
        timer("roost.verify", "The verifier's work on readings that it passed", vitals, Vitals::verifying);
        timer("roost.commit", "Transactions, up to the end of their sync", vitals, Vitals::committing);
        gauge("roost.waiting.message.bytes", "Memory of signed messages in progress", vitals::waitingMessageBytes);
        gauge("roost.waiting.writes", "Writes that wait for a commit", vitals::waitingWrites);
        gauge("roost.waiting.reads", "CoAP reads and lookups that wait for a thread", vitals::waitingReads);
        gauge("roost.observers", "CoAP observations", vitals::observers);
        gauge("roost.devices", "Admitted and revoked devices", vitals::devices);
        gauge("roost.oscore.contexts", "OSCORE contexts in memory", vitals::contexts);
        gauge("roost.waiting.handshakes", "EDHOC handshakes that are half open", vitals::halfOpenHandshakes);
        gauge("roost.leader", "1 for the gateway that runs retention and the MQTT bridge", vitals::leads);
        new JvmMemoryMetrics().bindTo(registry);
        new ProcessorMetrics().bindTo(registry);
        new UptimeMetrics().bindTo(registry);
    }

    private void timer(String name, String description, Vitals vitals, Function<Vitals, Timing> timing) {
        FunctionTimer.builder(
                        name,
                        vitals,
                        now -> timing.apply(now).count(),
                        now -> timing.apply(now).nanos(),
                        TimeUnit.NANOSECONDS)
                .description(description)
                .register(registry);
    }

    private void gauge(String name, String description, Supplier<Number> value) {
        Gauge.builder(name, value).description(description).register(registry);
    }
}
