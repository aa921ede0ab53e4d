package dev.roost.bench;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.function.ObjIntConsumer;
import java.util.function.ToDoubleFunction;
import org.eclipse.californium.core.coap.Response;

/**
 * What a server spent on requests that came as fast as it answered them.
 *
 * @param micros the CPU time of its whole process for one request
 */
record Cost(double rate, double micros) {
    static Cost of(Server server, Load load, List<byte[]> datagrams) throws IOException {
        return of(server, load, datagrams, (answer, index) -> {});
    }

    static Cost of(Server server, Load load, List<byte[]> datagrams, ObjIntConsumer<Response> answers)
            throws IOException {
        Duration before = server.cpu();
        long start = System.nanoTime();
        load.run(datagrams, answers);
        double seconds = (System.nanoTime() - start) / 1e9;
        return new Cost(datagrams.size() / seconds, server.cpu().minus(before).toNanos() / 1000.0 / datagrams.size());
    }

    static double median(List<Cost> costs, ToDoubleFunction<Cost> figure) {
        return Quantiles.median().compute(costs.stream().mapToDouble(figure).toArray());
    }
}
