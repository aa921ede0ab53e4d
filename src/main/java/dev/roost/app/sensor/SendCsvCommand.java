package dev.roost.app.sensor;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.roost.app.cli.CommandFailure;
import dev.roost.app.cli.Terminal;
import dev.roost.app.client.Notices;
import dev.roost.app.csv.CsvException;
import dev.roost.store.PrivateFiles;
import dev.roost.verifier.internal.TopicPaths;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code roost sensor send-csv}. */
@Command(name = "send-csv", description = "Check a whole CSV file, then send its rows as signed readings.")
final class SendCsvCommand implements Callable<Integer> {
    private static final int MAX_FILE_BYTES = 32 * 1024 * 1024;

    @Spec
    private @Nullable CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "A header that names the columns, then a row for each reading.")
    private Path file = Path.of("");

    @Option(
            names = "--topic",
            paramLabel = "TOPIC",
            converter = SensorTopic.Converter.class,
            description = "The topic to publish on (default: readings).")
    private SensorTopic topic = SensorTopic.parse("readings");

    @Option(names = "--dry-run", description = "Print each message as SenML JSON, and send nothing.")
    private boolean dryRun;

    @Option(
            names = "--rows-per-message",
            paramLabel = "N",
            description = "Sign this many rows as one pack (default: 1).")
    private int rowsPerMessage = 1;

    @Option(
            names = "--from-row",
            paramLabel = "N",
            description = "Start at this row, as a spreadsheet numbers it, to go on after a failure.")
    private int fromRow = 1;

    @Mixin
    private CsvOptions csv = new CsvOptions();

    @Mixin
    private UnitOption units = new UnitOption();

    @Mixin
    private SensorOptions options = new SensorOptions();

    private record Batch(List<CsvReadings.Row> rows) {
        List<Measurement> measurements() {
            return rows.stream().flatMap(row -> row.measurements().stream()).toList();
        }

        int firstRow() {
            return rows.get(0).number();
        }

        String place() {
            return rows.size() == 1
                    ? "row " + firstRow()
                    : "rows " + firstRow() + " to " + rows.get(rows.size() - 1).number();
        }
    }

    @Override
    public Integer call() throws InterruptedException {
        if (rowsPerMessage < 1) {
            throw new CommandFailure("--rows-per-message must be at least 1");
        }
        CommandLine command = requireNonNull(spec).commandLine();
        CsvReadings readings = read();
        List<Batch> batches = batches(readings);
        readings.remarks().forEach(Notices.printedOn(command.getErr()));
        if (dryRun) {
            batches.forEach(batch -> command.getOut().println(Terminal.plain(Packs.json(batch.measurements()))));
            return 0;
        }
        options.run(SensorOptions.adding(List.of(topic)), command, sensor -> {
            int stored = 0;
            for (Batch batch : batches) {
                send(sensor, batch);
                stored += batch.rows().size();
            }
            command.getOut()
                    .println("Stored " + stored + (stored == 1 ? " row in " : " rows in ")
                            + TopicPaths.target(sensor.identity(), topic.path()) + ".");
        });
        return 0;
    }

    private CsvReadings read() {
        try (InputStream input = Files.newInputStream(file)) {
            byte[] content = input.readNBytes(MAX_FILE_BYTES + 1);
            if (content.length > MAX_FILE_BYTES) {
                throw new CsvException("the file is over 32 MiB; split it");
            }
            return CsvReadings.read(content, csv, units);
        } catch (IOException e) {
            throw new CommandFailure("cannot read " + file + ": " + PrivateFiles.describe(e), e);
        } catch (CsvException e) {
            throw new CommandFailure(file + ": " + e.getMessage(), e);
        }
    }

    private List<Batch> batches(CsvReadings readings) {
        List<CsvReadings.Row> rows =
                readings.rows().stream().filter(row -> row.number() >= fromRow).toList();
        if (rows.isEmpty()) {
            throw new CommandFailure(file + ": there are no readings from row " + fromRow + " on");
        }
        List<Batch> batches =
                Lists.partition(rows, rowsPerMessage).stream().map(Batch::new).toList();
        for (Batch batch : batches) {
            options.envelope().objection(batch.measurements()).ifPresent(objection -> {
                throw new CommandFailure(file + ": " + batch.place() + ": " + objection);
            });
        }
        return batches;
    }

    /** Stops at the first failure, so that what is stored is always the start of the file. */
    private void send(Sensor sensor, Batch batch) throws InterruptedException {
        try {
            if (sensor.publish(topic.path(), batch.measurements()) instanceof Delivery.Dropped dropped) {
                throw new CommandFailure("the gateway answered " + dropped.cause());
            }
        } catch (CommandFailure e) {
            throw new CommandFailure(
                    file + ": " + batch.place() + ": " + e.getMessage() + "; to go on from there, give --from-row "
                            + batch.firstRow(),
                    e);
        }
    }
}
