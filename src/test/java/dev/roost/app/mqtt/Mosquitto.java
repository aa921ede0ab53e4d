package dev.roost.app.mqtt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.roost.app.testing.Ports;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real MQTT server on loopback, with a subscriber whose session outlasts the server's restarts. */
public final class Mosquitto implements AutoCloseable {
    public static final String USER = "gateway";
    public static final String PASSWORD = "correct horse, \"battery\"";

    public final int port = Ports.next();
    final int tlsPort = Ports.next();
    private final Path folder;
    private Process server;
    private Process subscriber;

    public Mosquitto(Path parent) throws IOException {
        folder = Files.createDirectory(parent.resolve("mosquitto"));
        finish("mosquitto_passwd", "-c", "-b", "passwords", USER, PASSWORD);
        finish(
                "openssl",
                "req",
                "-x509",
                "-newkey",
                "ec",
                "-pkeyopt",
                "ec_paramgen_curve:P-256",
                "-nodes",
                "-days",
                "2",
                "-subj",
                "/CN=test",
                "-addext",
                "subjectAltName=IP:127.0.0.1",
                "-keyout",
                "key.pem",
                "-out",
                "cert.pem");
        Files.writeString(folder.resolve("acl"), "user " + USER + "\ntopic readwrite roost/#\n");
        Files.writeString(folder.resolve("conf"), """
                user %s
                persistence true
                password_file passwords
                acl_file acl
                max_queued_messages 0
                listener %d 127.0.0.1
                listener %d 127.0.0.1
                certfile cert.pem
                keyfile key.pem
                """.formatted(System.getProperty("user.name"), port, tlsPort));
        start();
        try {
            finish(subscription("-E"));
            subscriber = launch("received", subscription("-v"));
        } catch (IOException | AssertionError e) {
            stop();
            throw e;
        }
    }

    Path certificate() {
        return folder.resolve("cert.pem");
    }

    void start() throws IOException {
        // Debian keeps it off an ordinary user's path.
        Path debian = Path.of("/usr/sbin/mosquitto");
        server = launch("log", Files.exists(debian) ? debian.toString() : "mosquitto", "-c", "conf");
        await().ignoreExceptions().untilAsserted(() -> new Socket(InetAddress.getLoopbackAddress(), port).close());
    }

    void stop() {
        server.destroy();
        server.onExit().join();
    }

    /** Each message so far, as its topic, a space and its payload. */
    public List<String> received() throws IOException {
        return Files.readAllLines(folder.resolve("received")).stream()
                .filter(line -> line.endsWith("]}"))
                .toList();
    }

    private String[] subscription(String flag) {
        return new String[] {
            "mosquitto_sub",
            "-h",
            "127.0.0.1",
            "-p",
            "" + port,
            "-u",
            USER,
            "-P",
            PASSWORD,
            "-c",
            "-i",
            "test",
            "-q",
            "1",
            "-t",
            "roost/#",
            flag
        };
    }

    private Process launch(String output, String... command) throws IOException {
        return new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve(output).toFile())
                .start();
    }

    private void finish(String... command) throws IOException {
        int status = launch("output", command).onExit().join().exitValue();
        assertThat(status).as(Files.readString(folder.resolve("output"))).isZero();
    }

    @Override
    public void close() {
        subscriber.destroyForcibly().onExit().join();
        stop();
    }
}
