package dev.roost.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.roost.store.StoreException;
import dev.roost.verifier.Identity;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;

/** The behaviour that every command has in common. */
public final class Commands {
    private static final Map<String, String> SWITCH_WORDS =
            Map.of("1", "true", "yes", "true", "on", "true", "0", "false", "no", "false", "off", "false");

    private Commands() {}

    public static CommandLine configure(CommandLine program, Map<String, String> environment) {
        return program.setCaseInsensitiveEnumValuesAllowed(true)
                // Otherwise a name or value that starts with @ would be read as a file of arguments.
                .setExpandAtFiles(false)
                .registerConverter(Duration.class, converter(Durations::parse))
                .registerConverter(Identity.class, converter(Identity::parse))
                .setDefaultValueProvider(argument -> fromEnvironment(argument, environment))
                .setOut(new PrintWriter(new OutputStreamWriter(System.out, UTF_8), true))
                .setErr(new PrintWriter(new OutputStreamWriter(System.err, UTF_8), true))
                .setParameterExceptionHandler((failure, arguments) -> misuse(failure))
                .setExecutionExceptionHandler((failure, command, parsed) -> fail(failure, command));
    }

    /** Adapts a parser that throws IllegalArgumentException, so that the user sees just its message. */
    public static <T> CommandLine.ITypeConverter<T> converter(Function<String, T> parser) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                throw new TypeConversionException(e.getMessage());
            }
        };
    }

    /** {@code --coap-port} is {@code ROOST_COAP_PORT}. An empty variable counts as unset. */
    private static @Nullable String fromEnvironment(ArgSpec argument, Map<String, String> environment) {
        if (!(argument instanceof OptionSpec option) || option.usageHelp() || option.versionHelp()) {
            return null;
        }
        String value = environment.get(
                "ROOST" + option.longestName().substring(1).replace('-', '_').toUpperCase(Locale.ROOT));
        if (value == null || value.isEmpty()) {
            return null;
        }
        return option.typeInfo().isBoolean() ? SWITCH_WORDS.getOrDefault(value.toLowerCase(Locale.ROOT), value) : value;
    }

    private static int misuse(ParameterException failure) {
        CommandLine command = failure.getCommandLine();
        if (!command.getSubcommands().isEmpty()
                && String.valueOf(failure.getMessage()).startsWith("Missing required subcommand")) {
            command.usage(command.getErr());
        } else {
            command.getErr()
                    .println("roost: " + Terminal.plain(String.valueOf(failure.getMessage())) + " (see '"
                            + command.getCommandSpec().qualifiedName() + " --help')");
        }
        return CommandLine.ExitCode.USAGE;
    }

    private static int fail(Exception failure, CommandLine command) throws Exception {
        if (!(failure instanceof CommandFailure || failure instanceof StoreException)) {
            throw failure;
        }
        command.getErr().println("roost: " + Terminal.plain(String.valueOf(failure.getMessage())));
        return CommandLine.ExitCode.SOFTWARE;
    }
}
