package dev.roost.app.testing;

import static org.awaitility.Awaitility.await;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;

/** A real PostgreSQL on loopback: in a container where there is Docker, and else this machine's own server program. */
public final class PostgresServer {
    public static final String PASSWORD = "only for tests";
    private static PostgresServer shared;

    private final int port = Ports.next();
    private final Host host;
    private int databases;

    private interface Host {
        void start() throws IOException;

        void crash();

        void remove() throws IOException;
    }

    private PostgresServer() throws IOException {

        boolean docker = (System.getenv("DOCKER_HOST") != null || Files.exists(Path.of("/var/run/docker.sock")))
                && DockerClientFactory.instance().isDockerAvailable();
        host = docker ? new Container() : new Local();
        Runtime.getRuntime().addShutdownHook(new Thread(() -> {
            try {
                host.remove();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }));
        start();
    }

    /** One for all the tests of a process, which run one after another. */
    public static synchronized PostgresServer shared() {
        try {
            shared = shared == null ? new PostgresServer() : shared;
            return shared;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The URL of a new, empty schema. It holds no password. */
    public synchronized String newDatabase() {
        String name = "test" + ++databases;
        execute(url(), "CREATE SCHEMA " + name);
        return url() + "&currentSchema=" + name;
    }

    public static void execute(String url, String statements) {
        try (Connection connection = DriverManager.getConnection(url, null, PASSWORD);
                Statement statement = connection.createStatement()) {
            statement.execute(statements);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public void crash() {
        host.crash();
    }

    public void start() throws IOException {
        host.start();
        await("PostgreSQL, which scripts/test installs")
                .atMost(Duration.ofSeconds(90))
                .ignoreExceptions()
                .untilAsserted(() -> execute(url(), "SELECT 1"));
    }

    private String url() {
        return "jdbc:postgresql://127.0.0.1:" + port + "/postgres?user=roost";
    }

    private final class Local implements Host {
        private final Path folder = Files.createTempDirectory("postgres");
        private Process script;

        Local() throws IOException {}

        @Override
        public void start() throws IOException {
            ProcessBuilder builder = new ProcessBuilder("../scripts/postgres", folder.toString(), "" + port)
                    .redirectErrorStream(true)
                    .redirectOutput(
                            Path.of("target", "postgres-" + port + ".log").toFile());
            builder.environment().put("PGPASSWORD", PASSWORD);
            script = builder.start();
        }

        @Override
        public void crash() {
            script.destroy();
            script.onExit().join();
        }

        @Override
        public void remove() throws IOException {
            crash();
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        }
    }

    private final class Container implements Host {
        private final GenericContainer<?> container = new GenericContainer<>("postgres:15")
                .withEnv("POSTGRES_USER", "roost")
                .withEnv("POSTGRES_PASSWORD", PASSWORD);

        @Override
        public void start() {
            if (container.getContainerId() == null) {
                // A fixed port, since gateways must find it again after a restart.
                container.setPortBindings(List.of("127.0.0.1:" + port + ":5432"));
                container.start();
            } else {
                container
                        .getDockerClient()
                        .startContainerCmd(container.getContainerId())
                        .exec();
            }
        }

        @Override
        public void crash() {
            container
                    .getDockerClient()
                    .stopContainerCmd(container.getContainerId())
                    .withTimeout(0)
                    .exec();
        }

        @Override
        public void remove() {
            container.stop();
        }
    }
}
