package dev.roost.app.cli;

import dev.roost.verifier.internal.Quote;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Makes every flag an environment variable too: {@code --coap-port} is {@code ROOST_COAP_PORT}. */
record Variables(Map<String, String> environment) implements CommandLine.IDefaultValueProvider {
    private static final Set<String> ON = Set.of("true", "yes", "on", "1");
    private static final Set<String> OFF = Set.of("false", "no", "off", "0");

    Optional<String> get(String name) {
        return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
    }

    @Override
    public @Nullable String defaultValue(ArgSpec argument) {
        return argument instanceof OptionSpec option && !option.typeInfo().isBoolean()
                ? get(nameOf(option)).orElse(null)
                : null;
    }

    /** A switch cannot get its variable as a default, because picocli lets the flag invert a default. */
    void setSwitches(CommandLine.ParseResult parsed) {
        for (CommandLine command : parsed.asCommandLineList()) {
            for (OptionSpec option : command.getCommandSpec().options()) {
                if (option.typeInfo().isBoolean()
                        && !option.usageHelp()
                        && !option.versionHelp()
                        && !command.getParseResult().hasMatchedOption(option)) {
                    get(nameOf(option)).ifPresent(word -> option.setValue(isOn(word, option, command)));
                }
            }
        }
    }

    private static boolean isOn(String word, OptionSpec option, CommandLine command) {
        String lower = word.toLowerCase(Locale.ROOT);
        if (!ON.contains(lower) && !OFF.contains(lower)) {
            throw new CommandLine.ParameterException(
                    command, nameOf(option) + " is true or false, not " + Quote.of(word));
        }
        return ON.contains(lower);
    }

    private static String nameOf(OptionSpec option) {
        return "ROOST" + option.longestName().substring(1).replace('-', '_').toUpperCase(Locale.ROOT);
    }

    /** The environment may hold secrets. */
    @Override
    public String toString() {
        return "the environment";
    }
}
