package dev.roost.app.demo;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.testing.RoostProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
    @Test
    void theDemoTellsItsStoryAndLeavesNothingBehind(@TempDir Path folder) throws IOException {
        try (RoostProcess demo = new RoostProcess(folder, Map.of(), List.of("demo"))) {
            assertThat(demo.awaitExit()).as(demo.output()).isZero();
            assertThat(demo.output())
                    .containsSubsequence(
                            "pending -> authorized -> active",
                            "/temp  rt=temperature",
                            "temp = 21.5 Cel",
                            "co2 = 612 ppm",
                            "4.01 bad-signature",
                            "4.01 replay",
                            "21.5, 21.75")
                    .doesNotContain("Exception");
        }
        try (Stream<Path> left = Files.list(folder)) {
            assertThat(left.map(path -> path.getFileName().toString()))
                    .noneMatch(name -> name.startsWith("roost-") || name.startsWith("Californium"));
        }
    }
}
