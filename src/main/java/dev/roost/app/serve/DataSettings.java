package dev.roost.app.serve;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine;

/** The flags for retention and the MQTT bridge. */
@CommandLine.Command
final class DataSettings {
    @CommandLine.Spec
    CommandLine.Model.@Nullable CommandSpec spec;
}
