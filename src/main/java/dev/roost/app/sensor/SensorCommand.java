package dev.roost.app.sensor;

import picocli.CommandLine.Command;

/** {@code roost sensor}. */
@Command(
        name = "sensor",
        description = "Act as a sensor, with a lasting key and counter.",
        subcommands = {
            IdentityCommand.class,
            RegisterCommand.class,
            PublishCommand.class,
            SendCsvCommand.class,
            ListenCommand.class
        })
public final class SensorCommand {}
