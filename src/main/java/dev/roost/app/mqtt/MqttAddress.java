package dev.roost.app.mqtt;

import com.google.common.net.HostAndPort;
import java.net.URL;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Where an MQTT server listens. */
public record MqttAddress(boolean tls, HostAndPort server) {
    private static final Pattern URL = Pattern.compile("(?:(mqtts?)://)?([\\w.:\\[\\]-]+)/?", Pattern.CASE_INSENSITIVE);
    private static final String FORM = "write mqtt://HOST[:PORT], or mqtts://HOST[:PORT] for TLS";

    /** No message repeats the text, in case it holds a password. */
    public static MqttAddress parse(String text) {
        if (text.contains("@")) {
            throw new IllegalArgumentException("give the user as --mqtt-user, and the password as ROOST_MQTT_PASSWORD");
        }
        Matcher url = URL.matcher(text.strip());
        if (!url.matches()) {
            throw new IllegalArgumentException(FORM);
        }
        boolean tls = "mqtts".equalsIgnoreCase(url.group(1));
        HostAndPort server;
        try {
            server = HostAndPort.fromString(url.group(2)).withDefaultPort(tls ? 8883 : 1883);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(FORM, e);
        }
        if (server.getHost().isEmpty() || server.getPort() == 0) {
            throw new IllegalArgumentException(FORM);
        }
        return new MqttAddress(tls, server);
    }

    @Override
    public String toString() {
        return (tls ? "mqtts://" : "mqtt://") + server;
    }
}
