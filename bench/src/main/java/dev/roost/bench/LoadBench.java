package dev.roost.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.knowm.xchart.BitmapEncoder;
import org.knowm.xchart.XYChart;
import org.knowm.xchart.XYChartBuilder;
import org.knowm.xchart.style.Styler;

/** Readings at fixed rates, from a quarter of what the gateway can take to three times as much, and back. */
final class LoadBench {
    /** Half load comes several times, because one slow sync decides a single run's p99. */
    private static final double[] SHARES = {0.25, 0.5, 0.5, 0.5, 0.5, 0.5, 0.75, 1, 1.5, 2, 3};

    private static final int SECONDS = 8;

    private LoadBench() {}

    static void run(Sizes sizes, Path plot) throws IOException {
        Sensors sensors = new Sensors(Algorithm.ED25519, sizes.devices);
        try (Server gateway = Server.roost("-Xmx" + sizes.heap, "--enrollment", "open");
                Load load = new Load(gateway.address())) {
            sensors.register(load);
            load.run(sensors.readings(ReadingsBench.WARM_UP_ROUNDS * sizes.readings));
            double full =
                    Cost.of(gateway, load, sensors.readings(sizes.readings)).rate();
            System.out.printf("%nLoad: %,d devices, Ed25519; full load is %,.0f readings/s%n", sizes.devices, full);
            System.out.println("share  offered/s  accepted/s  accepted    5.03        p50        p99");
            List<Load.Tally> tallies = new ArrayList<>();
            for (double share : SHARES) {
                List<byte[]> datagrams = sensors.readings((int) (share * full * SECONDS));
                // Or this process would pause to move them, and that would count against the gateway.
                System.gc();
                tallies.add(step(load, datagrams, share, full));
            }
            draw(tallies, plot);

            // Signed beforehand, so that the calm follows the overload at once.
            List<byte[]> storm = sensors.readings((int) (2 * full * SECONDS));
            List<byte[]> calm = sensors.readings((int) (full / 2));
            System.out.println("Twice the full load, and the first second after its last answers:");
            step(load, storm, 2, full);
            try (Load others = new Load(gateway.address())) {
                step(others, calm, 0.5, full);
            }
        }
    }

    private static Load.Tally step(Load load, List<byte[]> datagrams, double share, double full) throws IOException {
        Load.Tally tally = load.pace(datagrams, share * full);
        System.out.printf(
                "%5.2f %,10.0f %,11.0f %8.2f%% %6.2f%% %7.1f ms %7.1f ms%n",
                share,
                share * full,
                tally.acceptedRate(),
                100 * tally.acceptedShare(),
                100.0 * tally.overloaded() / tally.offered(),
                tally.percentile(50),
                tally.percentile(99));
        return tally;
    }

    private static void draw(List<Load.Tally> tallies, Path plot) throws IOException {
        XYChart chart = new XYChartBuilder()
                .width(760)
                .height(380)
                .theme(Styler.ChartTheme.Matlab)
                .title("Signed, stored readings as the load grows")
                .xAxisTitle("Readings offered a second")
                .build();
        double[] offered = tallies.stream()
                .mapToDouble(tally -> tally.offered() / tally.seconds())
                .toArray();
        chart.addSeries(
                "Accepted a second",
                offered,
                tallies.stream().mapToDouble(Load.Tally::acceptedRate).toArray());
        chart.addSeries(
                        "p99 of the time to the acknowledgment",
                        offered,
                        tallies.stream()
                                .mapToDouble(tally -> tally.percentile(99))
                                .toArray())
                .setYAxisGroup(1);
        chart.setYAxisGroupTitle(0, "Readings a second");
        chart.setYAxisGroupTitle(1, "Milliseconds");
        chart.getStyler().setYAxisGroupPosition(1, Styler.YAxisPosition.Right);
        chart.getStyler().setYAxisMin(0.0).setXAxisMin(0.0).setDecimalPattern("#,###");
        chart.getStyler()
                .setLegendPosition(Styler.LegendPosition.OutsideS)
                .setLegendLayout(Styler.LegendLayout.Horizontal);
        BitmapEncoder.saveBitmap(chart, plot.toString(), BitmapEncoder.BitmapFormat.PNG);
        System.out.println("The plot is " + plot);
    }
}
