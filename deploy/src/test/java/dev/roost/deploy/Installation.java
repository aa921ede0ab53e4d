package dev.roost.deploy;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** The archive unpacked in an empty folder, on a machine that has Java's runtime modules and little else. */
final class Installation {
    static final String VERSION = System.getProperty("roost.version");
    private static final String RUNTIME_MODULES =
            "java.se,jdk.crypto.ec,jdk.jfr,jdk.management,jdk.unsupported,jdk.zipfs";

    final Path home;
    final Path work;
    private final Path path;

    /** A process, with both its outputs in one file. */
    record Run(Process process, Path log) {
        String output() throws IOException {
            return Files.readString(log);
        }

        int awaitExit() {
            try {
                return process.onExit().orTimeout(90, TimeUnit.SECONDS).join().exitValue();
            } finally {
                process.destroyForcibly();
            }
        }

        String awaitSuccess() throws IOException {
            assertThat(awaitExit()).as(output()).isZero();
            return output().strip();
        }
    }

    Installation(Path folder) throws IOException {
        Path unpacked = Files.createDirectory(folder.resolve("a folder with spaces"));
        work = Files.createDirectory(folder.resolve("work"));
        path = Files.createDirectory(folder.resolve("bin"));
        home = unpacked.resolve("roost-" + VERSION);
        start(new ProcessBuilder("tar", "-xzf", System.getProperty("roost.archive"), "-C", unpacked.toString()))
                .awaitSuccess();
        for (Path program : List.of(
                home.resolve("bin/roost"),
                Path.of(System.getProperty("java.home"), "bin", "java"),
                find("dirname"),
                find("readlink"))) {
            Files.createSymbolicLink(path.resolve(program.getFileName()), program);
        }
    }

    private static Path find(String program) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator, -1))
                .map(folder -> Path.of(folder, program))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow();
    }

    Run start(Map<String, String> variables, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(path.resolve("roost").toString()));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command);
        builder.environment().clear();
        builder.environment().put("PATH", path.toString());
        builder.environment()
                .put("JAVA_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC --limit-modules " + RUNTIME_MODULES);
        builder.environment().putAll(variables);
        return start(builder);
    }

    private Run start(ProcessBuilder builder) throws IOException {
        Path log = Files.createTempFile(work, "output", ".txt");
        return new Run(
                builder.directory(work.toFile())
                        .redirectErrorStream(true)
                        .redirectOutput(log.toFile())
                        .start(),
                log);
    }
}
