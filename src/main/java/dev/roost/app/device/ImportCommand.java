package dev.roost.app.device;

import com.fasterxml.jackson.databind.JsonNode;
import dev.roost.app.cli.CommandFailure;
import dev.roost.store.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code roost device import}. */
@Command(name = "import", description = "Authorize all the devices of a CSV file (identity, name, location), or none.")
final class ImportCommand implements Callable<Integer> {
    @Parameters(paramLabel = "FILE")
    private Path file = Path.of("");

    @Option(names = "--dry-run", description = "Only say what would happen.")
    private boolean dryRun;

    @Mixin
    private AdminOptions options = new AdminOptions();

    @Override
    public Integer call() throws InterruptedException {
        byte[] content;
        try {
            content = Files.readAllBytes(file);
        } catch (IOException e) {
            throw new CommandFailure("cannot read " + file + ": " + PrivateFiles.describe(e), e);
        }
        options.print(
                options.connect().send("POST", "/devices/import?dryRun=" + dryRun, "text/csv", content),
                this::describe);
        return 0;
    }

    private List<String> describe(JsonNode result) {
        List<String> lines = new ArrayList<>();
        lines.add((dryRun ? "Dry run, so nothing has changed: " : "Imported: ") + result.path("added") + " new, "
                + result.path("updated") + " updated, " + result.path("unchanged") + " unchanged.");
        result.path("revoked")
                .forEach(identity -> lines.add(identity.asText() + " stays revoked; 'roost device add' lifts that."));
        result.path("ignoredColumns").forEach(column -> lines.add("The column " + column + " was ignored."));
        return lines;
    }
}
