package dev.roost.app.mqtt;

import com.google.common.base.CharMatcher;
import dev.roost.verifier.internal.Quote;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.net.ssl.TrustManagerFactory;

/**
 * The server that the bridge delivers to.
 *
 * @param authorities empty for those that the JDK trusts
 * @param prefix the first levels of every MQTT topic
 */
public record MqttTarget(
        MqttAddress address,
        Optional<TrustManagerFactory> authorities,
        Optional<String> user,
        Optional<String> password,
        String prefix) {
    private static final Pattern PREFIX = Pattern.compile("(?!\\$)[^+#\\p{C}]{1,200}");

    public static String parsePrefix(String text) {
        String prefix = CharMatcher.is('/').trimTrailingFrom(text.strip());
        if (!PREFIX.matcher(prefix).matches()) {
            throw new IllegalArgumentException(Quote.of(text)
                    + " is not the start of an MQTT topic: 1 to 200 characters, with no + or #, and no $ in front");
        }
        return prefix;
    }

    /** Leaves the password out. */
    @Override
    public String toString() {
        return address.toString();
    }
}
