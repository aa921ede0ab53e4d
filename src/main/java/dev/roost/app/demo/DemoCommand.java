package dev.roost.app.demo;

import static java.util.Objects.requireNonNull;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.roost.app.cli.CommandFailure;
import dev.roost.app.client.GatewayAddress;
import dev.roost.app.client.Notices;
import dev.roost.app.device.AdminClient;
import dev.roost.app.device.AdminToken;
import dev.roost.app.serve.Gateway;
import dev.roost.app.serve.Settings;
import dev.roost.store.PrivateFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code roost demo}. */
@Command(name = "demo", description = "Show a gateway, sensors and a subscriber at work on this machine.")
public final class DemoCommand implements Callable<Integer> {
    @Spec
    private @Nullable CommandSpec spec;

    @Override
    public Integer call() throws InterruptedException {
        Consumer<String> out =
                Notices.printedOn(requireNonNull(spec).commandLine().getOut());
        Path folder = temporaryFolder();
        Thread onInterrupt = new Thread(() -> remove(folder));
        Runtime.getRuntime().addShutdownHook(onInterrupt);
        Path data = folder.resolve("gateway");
        try (Gateway gateway = Gateway.start(Settings.of(
                        "--data", data.toString(), "--bind", "127.0.0.1", "--coap-port", "0", "--http-port", "0"));
                Demo demo = new Demo(
                        new GatewayAddress("127.0.0.1", gateway.coapPort()),
                        new AdminClient(
                                "127.0.0.1:" + gateway.httpPort(),
                                AdminToken.find(Optional.empty(), data),
                                Optional.empty()),
                        folder,
                        out)) {
            demo.run();
        } finally {
            remove(folder);
            Runtime.getRuntime().removeShutdownHook(onInterrupt);
        }
        return 0;
    }

    private static Path temporaryFolder() {
        try {
            return Files.createTempDirectory("roost-demo-");
        } catch (IOException e) {
            throw new CommandFailure("cannot make a temporary folder: " + PrivateFiles.describe(e), e);
        }
    }

    private static void remove(Path folder) {
        try {
            // Not every platform can rule out a swapped link, but only this user can write in the folder.
            MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
        } catch (IOException e) {
            throw new CommandFailure("cannot remove " + folder + ": " + PrivateFiles.describe(e), e);
        }
    }
}
