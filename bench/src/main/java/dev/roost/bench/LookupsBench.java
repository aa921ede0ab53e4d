package dev.roost.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.math.Quantiles;
import dev.roost.verifier.internal.ContentFormat;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.eclipse.californium.core.coap.CoAP.Code;

/** The round trip of a resource lookup that selects one link, as the directory grows, and beside aiocoap-rd. */
final class LookupsBench {
    private static final int WARM_UP = 20_000;
    private static final int SAMPLES = 5000;
    private static final int SLOW_SAMPLES = 30;

    private final Random random = new Random(1);
    private final Load load;
    private final String registrationPath;
    private final String lookupPath;
    private int registered;

    private LookupsBench(Load load, String registrationPath, String lookupPath) {
        this.load = load;
        this.registrationPath = registrationPath;
        this.lookupPath = lookupPath;
    }

    static void run() throws IOException {
        System.out.printf("%nLookups: one link by its rt, among registrations of two links each; median round trip%n");
        try (Server server = Server.roost("-Xmx2g", "--allow-unsigned");
                Load load = new Load(server.address())) {
            LookupsBench roost = new LookupsBench(load, "/rd", "/rd-lookup/res");
            double smallest = 0;
            for (int size : new int[] {1000, 10_000, 100_000}) {
                roost.growTo(size, 256);
                roost.medianMillis(WARM_UP);
                double median = roost.medianMillis(SAMPLES);
                smallest = size == 1000 ? median : smallest;
                System.out.printf(
                        "Roost       %,8d registrations %9.3f ms %8.2f times Roost at 1,000%n",
                        size, median, median / smallest);
                if (size == 10_000) {
                    compareWithAiocoap(size, median);
                }
            }
        }
    }

    private static void compareWithAiocoap(int size, double roostMillis) throws IOException {
        try (Server server = Server.aiocoapDirectory();
                Load load = new Load(server.address())) {
            LookupsBench aiocoap = new LookupsBench(load, "/resourcedirectory/", "/resource-lookup/");
            aiocoap.growTo(size, 8);
            double median = aiocoap.medianMillis(SLOW_SAMPLES);
            System.out.printf(
                    "aiocoap-rd  %,8d registrations %9.3f ms %8.0f times Roost at that size%n",
                    size, median, median / roostMillis);
        }
    }

    private void growTo(int size, int inFlight) throws IOException {
        List<byte[]> datagrams = new ArrayList<>();
        for (; registered < size; registered++) {
            String links = "</temp>;rt=\"temperature\",</id>;rt=\"serial-" + registered + "\"";
            datagrams.add(Load.request(
                    datagrams.size(),
                    Code.POST,
                    registrationPath,
                    "ep=node" + registered + "&base=coap://node" + registered + ".example",
                    ContentFormat.LINK_FORMAT,
                    links.getBytes(UTF_8)));
        }
        load.limitInFlight(inFlight);
        load.run(datagrams);
    }

    private double medianMillis(int samples) throws IOException {
        double[] millis = new double[samples];
        for (int i = 0; i < samples; i++) {
            int wanted = random.nextInt(registered);
            List<byte[]> lookup = List.of(
                    Load.request(i, Code.GET, lookupPath, "rt=serial-" + wanted, ContentFormat.NONE, new byte[0]));
            long start = System.nanoTime();
            load.run(lookup, (answer, index) -> requireOnly(wanted, answer.getPayloadString()));
            millis[i] = (System.nanoTime() - start) / 1e6;
        }
        return Quantiles.median().compute(millis);
    }

    private static void requireOnly(int node, String links) {
        if (!links.startsWith("<coap://node" + node + ".example/id>") || links.contains(",")) {
            throw new IllegalStateException("the lookup for node " + node + " gave " + links);
        }
    }
}
