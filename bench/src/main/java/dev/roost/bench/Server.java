package dev.roost.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketTimeoutException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.function.BiFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A CoAP server in a process of its own, on loopback, with a scratch folder. */
final class Server implements AutoCloseable {
    private static final Duration START_TIME = Duration.ofMinutes(2);
    private static final Pattern LIVE_BYTES = Pattern.compile("Total\\s+\\d+\\s+(\\d+)");

    private final Path folder;
    private final InetSocketAddress address;
    private final ProcessBuilder launcher;
    private Process process;

    private Server(BiFunction<Path, Integer, ProcessBuilder> command) throws IOException {
        // In the checkout, since the system's temporary folder may be in memory, where a sync costs nothing.
        folder = Files.createTempDirectory(Path.of("bench", "target"), "run");
        try (DatagramSocket probe = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            address = (InetSocketAddress) probe.getLocalSocketAddress();
        }
        launcher = command.apply(folder, address.getPort())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile());
        process = launch();
    }

    private Process launch() throws IOException {
        Process launched = launcher.start();
        Runtime.getRuntime().addShutdownHook(new Thread(launched::destroy));
        awaitAnswer(launched);
        return launched;
    }

    /** Starts again after {@link #kill}, with the same folder and port. */
    void start() throws IOException {
        process = launch();
    }

    void kill() {
        process.destroyForcibly().onExit().join();
    }

    static Server roost(String javaOptions, String... flags) throws IOException {
        return new Server((folder, port) -> {
            ProcessBuilder builder = new ProcessBuilder(
                    "./roost",
                    "serve",
                    "--data",
                    folder.resolve("data").toString(),
                    "--bind",
                    "127.0.0.1",
                    "--coap-port",
                    port.toString(),
                    "--coaps-port",
                    "0",
                    "--http-port",
                    "0");
            builder.command().addAll(List.of(flags));
            builder.environment().keySet().removeIf(name -> name.startsWith("ROOST_"));
            builder.environment().merge("JAVA_OPTS", javaOptions, (given, ours) -> ours + " " + given);
            return builder;
        });
    }

    static Server stock(Sensors sensors) throws IOException {
        Path keys = Files.write(
                Path.of("bench", "target", "stock-keys"),
                Lists.transform(
                        sensors.all(),
                        sensor -> HexFormat.of().formatHex(sensor.point().encode())));
        return new Server((folder, port) -> new ProcessBuilder(
                jdkTool("java"),
                "-cp",
                System.getProperty("java.class.path"),
                StockServer.class.getName(),
                port.toString(),
                keys.toString()));
    }

    private static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    static Server aiocoapDirectory() throws IOException {
        return new Server((folder, port) ->
                new ProcessBuilder(".peers/bin/python", "-m", "aiocoap.cli.rd", "--bind", "127.0.0.1:" + port));
    }

    private void awaitAnswer(Process launched) throws IOException {
        long deadline = System.nanoTime() + START_TIME.toNanos();
        byte[] ping = {0x40, 0, 0, 1};
        try (DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
            socket.setSoTimeout(200);
            while (launched.isAlive() && System.nanoTime() - deadline < 0) {
                socket.send(new DatagramPacket(ping, ping.length, address));
                try {
                    socket.receive(new DatagramPacket(new byte[64], 64));
                    return;
                } catch (SocketTimeoutException e) {
                    // It is still starting.
                }
            }
        }
        throw new IOException("the server did not start:\n" + Files.readString(folder.resolve("log")));
    }

    InetSocketAddress address() {
        return address;
    }

    Path data() {
        return folder.resolve("data");
    }

    long logBytes() throws IOException {
        return Files.size(folder.resolve("log"));
    }

    long residentBytes() throws IOException {
        Process listing = new ProcessBuilder("ps", "-o", "rss=", "-p", Long.toString(process.pid())).start();
        return 1024 * Long.parseLong(new String(listing.getInputStream().readAllBytes(), UTF_8).strip());
    }

    /** The whole process, user and system time. */
    Duration cpu() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    /** The heap in use after a full collection. */
    long liveHeapBytes() throws IOException {
        Process histogram = new ProcessBuilder(jdkTool("jcmd"), Long.toString(process.pid()), "GC.class_histogram")
                .redirectErrorStream(true)
                .start();
        String text = new String(histogram.getInputStream().readAllBytes(), UTF_8);
        Matcher total = LIVE_BYTES.matcher(text);
        if (!total.find()) {
            throw new IOException("jcmd gave no histogram: " + text);
        }
        return Long.parseLong(total.group(1));
    }

    @Override
    public void close() throws IOException {
        process.destroy();
        process.onExit().join();
        MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    }
}
