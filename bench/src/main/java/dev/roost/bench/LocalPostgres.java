package dev.roost.bench;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.util.concurrent.Uninterruptibles;
import dev.roost.store.Database;
import dev.roost.store.Postgres;
import dev.roost.store.Row;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/** What {@code scripts/postgres} runs, with PostgreSQL's default settings. */
final class LocalPostgres implements AutoCloseable {
    private static final int TICKS_A_SECOND = 100;

    /** On disk, and where the server's own user can reach it. */
    private final Path folder = Files.createTempDirectory(Path.of("/var/tmp"), "roost-bench");

    private final Process script;
    private final String url;

    LocalPostgres() throws IOException {
        int port;
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = probe.getLocalPort();
        }
        String password = UUID.randomUUID().toString();
        url = "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=roost&password=" + password;
        Path log = Path.of("bench", "target", "postgres.log");
        ProcessBuilder builder = new ProcessBuilder("scripts/postgres", folder.toString(), Integer.toString(port))
                .redirectErrorStream(true)
                .redirectOutput(log.toFile());
        builder.environment().put("PGPASSWORD", password);
        script = builder.start();
        Runtime.getRuntime().addShutdownHook(new Thread(script::destroy));
        while (!Files.readString(log).contains("ready to accept connections")) {
            if (!script.isAlive()) {
                throw new IOException("PostgreSQL did not start:\n" + Files.readString(log));
            }
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(100));
        }
    }

    String url() {
        return url;
    }

    /** Of all its processes, also those that have ended. It needs Linux. */
    double cpuSeconds() throws IOException {
        long ticks = 0;
        for (ProcessHandle process : script.descendants().toList()) {
            try {
                List<String> fields = Splitter.on(' ')
                        .splitToList(Files.readString(Path.of("/proc", Long.toString(process.pid()), "stat")));
                ticks += fields.subList(13, 17).stream()
                        .mapToLong(Long::parseLong)
                        .sum();
            } catch (NoSuchFileException e) {
                // It has just ended, and its parent has its time.
            }
        }
        return (double) ticks / TICKS_A_SECOND;
    }

    long readingsBytes() {
        try (Database database = Database.postgres(new Postgres(url, Optional.empty()), true)) {
            return database.read(sql -> sql.find("SELECT pg_total_relation_size('readings')", Row::number))
                    .orElseThrow();
        }
    }

    @Override
    public void close() throws IOException {
        script.destroy();
        script.onExit().join();
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
