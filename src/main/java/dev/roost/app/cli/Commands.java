package dev.roost.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.roost.store.StoreException;
import dev.roost.verifier.Identity;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.TypeConversionException;

/** The behaviour that every command has in common. */
public final class Commands {
    private Commands() {}

    public static CommandLine configure(CommandLine program, Map<String, String> environment) {
        Variables variables = new Variables(environment);
        return program.setCaseInsensitiveEnumValuesAllowed(true)
                // Otherwise a name or value that starts with @ would be read as a file of arguments.
                .setExpandAtFiles(false)
                .registerConverter(Duration.class, converter(Durations::parse))
                .registerConverter(Identity.class, converter(Identity::parse))
                .setDefaultValueProvider(variables)
                .setExecutionStrategy(parsed -> {
                    variables.setSwitches(parsed);
                    return new CommandLine.RunLast().execute(parsed);
                })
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

    /** A variable that is no flag's, such as a secret. An empty one counts as unset. */
    public static Optional<String> variable(CommandLine.Model.CommandSpec command, String name) {
        return ((Variables) command.root().defaultValueProvider()).get(name);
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
