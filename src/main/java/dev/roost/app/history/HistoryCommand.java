package dev.roost.app.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.roost.app.cli.CommandFailure;
import dev.roost.app.device.AdminOptions;
import dev.roost.verifier.Identity;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code roost history}. */
@Command(
        name = "history",
        description = "Show or save a device's stored readings, oldest first.",
        sortOptions = false,
        footer = {
            "",
            "A TIME is 2026-03-01T08:00:00+01:00, a date in UTC such as 2026-03-01, or a time ago such as 24h."
        })
public final class HistoryCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    @Parameters(paramLabel = "IDENTITY", description = "The device.")
    private @Nullable Identity identity;

    @Option(names = "--topic", paramLabel = "PATH", description = "Only this topic, such as /temp.")
    private String topic = "";

    @Option(names = "--from", paramLabel = "TIME", description = "Only what arrived at or after this time.")
    private String from = "";

    @Option(names = "--to", paramLabel = "TIME", description = "Only what arrived before this time.")
    private String to = "";

    @Option(names = "--csv", paramLabel = "FILE", description = "Save a row for each record in this file.")
    private @Nullable Path csv;

    @Option(names = "--signed", description = "Print JSON with the signed originals, for 'roost verify --history'.")
    private boolean signed;

    @Mixin
    private AdminOptions options = new AdminOptions();

    @Override
    public Integer call() throws InterruptedException {
        String route = "/devices/" + identity + "/readings";
        String query = "?topic=" + URLEncoder.encode(topic, UTF_8) + "&from=" + URLEncoder.encode(from, UTF_8) + "&to="
                + URLEncoder.encode(to, UTF_8);
        if (csv == null) {
            print(route + query + "&limit=1000&signed=" + signed);
        } else if (signed || options.json()) {
            throw new CommandFailure("--csv does not go with --signed or --json, which print JSON");
        } else {
            save(route + ".csv" + query, csv);
        }
        return 0;
    }

    private void print(String route) throws InterruptedException {
        CommandLine command = requireNonNull(spec).commandLine();
        AtomicBoolean any = new AtomicBoolean();
        options.connect().pages(route, reading -> {
            any.set(true);
            options.print(reading, signed ? item -> List.of(item.toString()) : HistoryLines::of);
        });
        if (!any.get()) {
            command.getErr().println("No stored reading matches.");
        }
    }

    /** The file is touched only once the whole answer has come. */
    private void save(String route, Path file) throws InterruptedException {
        try (FileChannel whole = FileChannel.open(
                Files.createTempFile("roost-history", ".csv"),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
            options.connect().download(route, Channels.newOutputStream(whole));
            try (OutputStream out = new FileOutputStream(file.toFile())) {
                Channels.newInputStream(whole.position(0)).transferTo(out);
            }
        } catch (IOException e) {
            throw new CommandFailure("cannot write " + e.getMessage(), e);
        }
    }
}
