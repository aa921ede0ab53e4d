package dev.roost.app.channels;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.TimeUnit;

/** Runs an outside program to its end. */
final class Program {
    private Program() {}

    /** Returns all that it printed. It must succeed. */
    static String run(Path folder, Object... command) throws IOException, InterruptedException {
        Path output = Files.createTempFile(folder, "output", ".txt");
        Process process = new ProcessBuilder(
                        Arrays.stream(command).map(String::valueOf).toList())
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            boolean ended = process.waitFor(90, TimeUnit.SECONDS);
            String text = new String(Files.readAllBytes(output), UTF_8);
            assertThat(ended && process.exitValue() == 0)
                    .as("%s printed: %s", command[0], text)
                    .isTrue();
            return text.strip();
        } finally {
            process.destroyForcibly();
        }
    }
}
