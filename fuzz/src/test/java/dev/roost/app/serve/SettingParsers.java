package dev.roost.app.serve;

import static dev.roost.fuzz.Parser.surely;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.cli.Durations;
import dev.roost.app.client.GatewayAddress;
import dev.roost.app.mqtt.MqttAddress;
import dev.roost.app.mqtt.MqttTarget;
import dev.roost.fuzz.Parser;
import java.util.List;
import picocli.CommandLine.TypeConversionException;

/** The values of flags. */
public final class SettingParsers {
    private static final Class<IllegalArgumentException> REFUSAL = IllegalArgumentException.class;

    private SettingParsers() {}

    public static List<Parser> all() {
        return List.of(
                Parser.ofText(
                        "duration",
                        REFUSAL,
                        text -> assertThat(Durations.parse(text).toMillis()).isNotNegative(),
                        "90s",
                        "1.5 d"),
                Parser.ofText("networks", REFUSAL, Networks::parse, "10.0.0.0/8, fd00::/8 ::1", "none"),
                Parser.ofText(
                        "gateway address",
                        REFUSAL,
                        SettingParsers::gateway,
                        new GatewayAddress("[::1]", 5683).toString(),
                        "localhost"),
                Parser.ofText("MQTT address", REFUSAL, SettingParsers::mqtt, "mqtts://[::1]:8883/", "localhost"),
                Parser.ofText("MQTT prefix", REFUSAL, MqttTarget::parsePrefix, "site/roost/"),
                Parser.ofText(
                        "public address",
                        TypeConversionException.class,
                        new Settings.PublicOrigin()::convert,
                        "coap://[::1]:61616/",
                        "h.example"),
                Parser.ofText("port", TypeConversionException.class, new Numbers.Port()::convert, "5683"),
                Parser.ofText(
                        "size",
                        TypeConversionException.class,
                        new DataSettings.SizeConverter()::convert,
                        "1.5 GiB",
                        "off"));
    }

    private static void gateway(String text) {
        GatewayAddress address = GatewayAddress.parse(text);
        assertThat(surely(() -> GatewayAddress.parse(address.toString()))).isEqualTo(address);
    }

    private static void mqtt(String text) {
        MqttAddress address = MqttAddress.parse(text);
        assertThat(surely(() -> MqttAddress.parse(address.toString()))).isEqualTo(address);
    }
}
