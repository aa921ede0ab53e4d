package dev.roost.app.operations;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterables;
import dev.roost.app.cli.CommandFailure;
import dev.roost.app.cli.Terminal;
import dev.roost.store.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code roost backup}. */
@Command(name = "backup", description = "Save a gateway's database and private keys in one file, also while it runs.")
public final class BackupCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    @Parameters(paramLabel = "FILE", description = "The ZIP file to make. It must not exist yet.")
    private Path file = Path.of("");

    @Option(names = "--data", paramLabel = "DIR", description = "The gateway's data folder (./roost-data).")
    private Path data = Path.of("roost-data");

    @Override
    public Integer call() {
        if (Files.exists(file)) {
            throw new CommandFailure(file + " already exists; give the name of a new file");
        }
        Cluster.requireNotJoined(data);
        try {
            for (String name : Iterables.concat(List.of(Backup.DATABASE), Backup.keysIn(data))) {
                if (!Files.isReadable(data.resolve(name))) {
                    throw new CommandFailure("cannot read " + data.resolve(name)
                            + "; give the gateway's folder with --data, and run this as its user");
                }
            }
            Backup.write(data, file, Instant.now());
            requireNonNull(spec)
                    .commandLine()
                    .getOut()
                    .println(Terminal.plain("Wrote " + file + " (" + Files.size(file)
                            + " bytes). It holds the gateway's private keys, so keep it secret."));
            return 0;
        } catch (IOException e) {
            throw new CommandFailure("cannot write " + file + ": " + PrivateFiles.describe(e), e);
        }
    }
}
