package dev.roost.app;

import dev.roost.app.cli.Commands;
import dev.roost.app.command.CommandCommand;
import dev.roost.app.cost.CostCommand;
import dev.roost.app.demo.DemoCommand;
import dev.roost.app.device.ApplicationCommand;
import dev.roost.app.device.DeviceCommand;
import dev.roost.app.device.KitCommand;
import dev.roost.app.device.PreSharedKeyCommand;
import dev.roost.app.history.HistoryCommand;
import dev.roost.app.operations.BackupCommand;
import dev.roost.app.operations.LogCommand;
import dev.roost.app.operations.MigrateCommand;
import dev.roost.app.operations.RestoreCommand;
import dev.roost.app.operations.TokenCommand;
import dev.roost.app.radio.RadioCommand;
import dev.roost.app.sensor.SensorCommand;
import dev.roost.app.serve.ServeCommand;
import dev.roost.app.verify.VerifyCommand;
import dev.roost.app.watch.WatchCommand;
import java.util.Map;
import java.util.Objects;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The {@code roost} command. */
@Command(
        name = "roost",
        description = "A CoAP gateway for sensors that sleep.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = Main.Version.class,
        sortOptions = false,
        subcommands = {
            DemoCommand.class,
            ServeCommand.class,
            DeviceCommand.class,
            KitCommand.class,
            ApplicationCommand.class,
            PreSharedKeyCommand.class,
            CommandCommand.class,
            HistoryCommand.class,
            WatchCommand.class,
            SensorCommand.class,
            VerifyCommand.class,
            RadioCommand.class,
            CostCommand.class,
            TokenCommand.class,
            LogCommand.class,
            BackupCommand.class,
            RestoreCommand.class,
            MigrateCommand.class
        })
public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        System.exit(commandLine(System.getenv()).execute(arguments));
    }

    /** The whole program, reading its options from the given environment. */
    public static CommandLine commandLine(Map<String, String> environment) {
        return Commands.configure(new CommandLine(new Main()), environment);
    }

    /** The version in the jar's manifest. */
    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {
                "Roost "
                        + Objects.requireNonNullElse(
                                Main.class.getPackage().getImplementationVersion(), "(not packaged)")
            };
        }
    }
}
