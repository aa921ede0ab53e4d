package dev.roost.app.serve;

import static java.util.Objects.requireNonNull;

import dev.roost.app.cli.Authorities;
import dev.roost.app.cli.CommandFailure;
import dev.roost.app.cli.Commands;
import dev.roost.app.cli.Durations;
import dev.roost.app.mqtt.MqttAddress;
import dev.roost.app.mqtt.MqttTarget;
import dev.roost.broker.retention.Retention;
import dev.roost.verifier.internal.Quote;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;
import picocli.CommandLine.TypeConversionException;

/** The flags for retention and the MQTT bridge. */
final class DataSettings {
    private static final String NO_LIMIT = "off";
    private static final String MQTT_URL = "--mqtt-url";

    @Spec
    private @Nullable CommandSpec spec;

    @Option(
            names = "--retention",
            paramLabel = "DURATION|off",
            converter = AgeConverter.class,
            description = "Remove readings this long after their arrival, but for each topic's latest (30d).")
    private Age age = new Age(Optional.of(Duration.ofDays(30)));

    @Option(
            names = "--retention-size",
            paramLabel = "SIZE|off",
            converter = SizeConverter.class,
            description = "Remove the oldest readings while the database is larger than this (10GB).")
    private Size size = new Size(Optional.of(10_000_000_000L));

    @Option(
            names = MQTT_URL,
            paramLabel = "URL",
            converter = AddressConverter.class,
            description = "Copy every reading to this MQTT 5 server: mqtt://HOST[:PORT] or mqtts://HOST[:PORT] (off).")
    private @Nullable MqttAddress mqttAddress;

    @Option(
            names = "--mqtt-user",
            paramLabel = "NAME",
            description = "The user there. The password is ROOST_MQTT_PASSWORD.")
    private @Nullable String mqttUser;

    @Option(
            names = "--mqtt-ca",
            paramLabel = "FILE",
            description = "The certificates that may vouch for an mqtts server (those that Java trusts).")
    private @Nullable Path mqttAuthorities;

    @Option(
            names = "--mqtt-prefix",
            paramLabel = "TOPIC",
            converter = PrefixConverter.class,
            description = "Readings go to TOPIC/<identity>/<path> (roost).")
    private String mqttPrefix = "roost";

    Retention.Limits retention() {
        return new Retention.Limits(age.limit(), size.limit());
    }

    Optional<MqttTarget> mqtt() {
        if (mqttAddress == null) {
            return Optional.empty();
        }
        // A mixin's own spec has no parent, but its options know the command that they ended up in.
        Optional<String> password =
                Commands.variable(requireNonNull(spec).findOption(MQTT_URL).command(), "ROOST_MQTT_PASSWORD");
        if (password.isPresent() && mqttUser == null) {
            throw new CommandFailure("ROOST_MQTT_PASSWORD needs --mqtt-user");
        }
        if (mqttAuthorities != null && !mqttAddress.tls()) {
            throw new CommandFailure("--mqtt-ca needs an --mqtt-url that starts with mqtts://");
        }
        return Optional.of(new MqttTarget(
                mqttAddress,
                Optional.ofNullable(mqttAuthorities).map(file -> Authorities.read("--mqtt-ca", file)),
                Optional.ofNullable(mqttUser),
                password,
                mqttPrefix));
    }

    // These wrap their Optional, which picocli would otherwise wrap once more.
    private record Age(Optional<Duration> limit) {}

    record Size(Optional<Long> limit) {}

    private static final class AgeConverter implements ITypeConverter<Age> {
        @Override
        public Age convert(String text) throws Exception {
            if (text.strip().equalsIgnoreCase(NO_LIMIT)) {
                return new Age(Optional.empty());
            }
            Duration age = Commands.converter(Durations::parse).convert(text);
            if (age.toSeconds() == 0) {
                throw new TypeConversionException("the least is 1s; 'off' keeps readings of any age");
            }
            return new Age(Optional.of(age));
        }
    }

    static final class SizeConverter implements ITypeConverter<Size> {
        private static final Pattern FORM = Pattern.compile("(\\d{1,6}(?:\\.\\d{1,3})?) ?([MGT])(I?)B?");

        @Override
        public Size convert(String text) {
            if (text.strip().equalsIgnoreCase(NO_LIMIT)) {
                return new Size(Optional.empty());
            }
            Matcher form = FORM.matcher(text.strip().toUpperCase(Locale.ROOT));
            long bytes = !form.matches()
                    ? 0
                    : new BigDecimal(form.group(1))
                            .multiply(BigDecimal.valueOf(form.group(3).isEmpty() ? 1000 : 1024)
                                    .pow(2 + "MGT".indexOf(form.group(2))))
                            .longValue();
            if (bytes < 1_000_000) {
                throw new TypeConversionException(
                        Quote.of(text) + " is not 'off', or a size from 1MB such as 500MB or 20GB");
            }
            return new Size(Optional.of(bytes));
        }
    }

    private static final class AddressConverter implements ITypeConverter<MqttAddress> {
        @Override
        public MqttAddress convert(String text) throws Exception {
            return Commands.converter(MqttAddress::parse).convert(text);
        }
    }

    private static final class PrefixConverter implements ITypeConverter<String> {
        @Override
        public String convert(String text) throws Exception {
            return Commands.converter(MqttTarget::parsePrefix).convert(text);
        }
    }
}
