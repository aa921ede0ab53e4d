package dev.roost.broker.plain;

import com.google.common.collect.Maps;
import dev.roost.directory.link.LinkParser;
import dev.roost.directory.plain.Fence;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Cbor;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.Json;
import dev.roost.verifier.internal.ReservedNames;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** What makes a topic's configuration valid, and what keeps it away from the sensors' topics. */
final class TopicRules {
    private static final Set<TopicProperty> IMMUTABLE =
            EnumSet.of(TopicProperty.NAME, TopicProperty.DATA, TopicProperty.RESOURCE_TYPE);
    private static final Pattern SENSOR_NAME = Pattern.compile("(?:/?ps/data/)?[0-9A-Fa-f]{32}/.*");
    private static final Pattern SHORT_PATH = Pattern.compile("/++s(?:/.*)?", Pattern.DOTALL);
    private static final Pattern GATEWAY_PATH = Pattern.compile("/(?:rd|rd-lookup|\\.well-known|ps(?!/data/))(?:/.*)?");
    private static final Pattern HOSTED_PATH = Pattern.compile("(?:/(?!\\.\\.?(?:/|$))[A-Za-z0-9._~:@+=,-]++)++");

    private TopicRules() {}

    /** Checks a new topic, and turns a {@code topic-data} at the gateway's own origin into a path. */
    static TopicProperties forCreation(TopicProperties given, String origin, long now) throws Refusal {
        TopicProperties properties = withCheckedData(given, origin);
        for (TopicProperty required : List.of(TopicProperty.NAME, TopicProperty.RESOURCE_TYPE)) {
            if (given.get(required).isEmpty()) {
                throw malformed("a new topic needs " + required);
            }
        }
        if (given.text(TopicProperty.NAME)
                .filter(SENSOR_NAME.asMatchPredicate())
                .isPresent()) {
            throw new Refusal(
                    Reason.NOT_AUTHORIZED, "a name that starts with an identity and / belongs to a sensor's topic");
        }
        return checkWhole(properties, now);
    }

    /** The configuration after a replacement, which resets what it leaves out, or after a patch. */
    static TopicProperties afterUpdate(
            TopicProperties old, TopicProperties sent, boolean patch, String origin, long now) throws Refusal {
        TopicProperties given =
                sent.get(TopicProperty.DATA).equals(old.get(TopicProperty.DATA)) ? sent : withCheckedData(sent, origin);
        for (TopicProperty property : IMMUTABLE) {
            if (given.get(property).isPresent() && !given.get(property).equals(old.get(property))) {
                throw malformed(property + " cannot change");
            }
        }
        TopicProperties kept = patch ? old : new TopicProperties(Maps.filterKeys(old.values(), IMMUTABLE::contains));
        return checkWhole(kept.overlaidWith(given), now);
    }

    static Optional<TopicData> initialData(TopicProperties properties) {
        return properties
                .get(TopicProperty.INITIALIZE)
                .map(bytes -> new TopicData(properties.contentFormat().orElseThrow(), bytes.GetByteString()));
    }

    private static TopicProperties checkWhole(TopicProperties properties, long now) throws Refusal {
        if (properties.hasExpired(now)) {
            throw malformed(TopicProperty.EXPIRATION_DATE + " has passed");
        }
        if (properties.get(TopicProperty.INITIALIZE).isPresent()) {
            if (properties.contentFormat().isEmpty()) {
                throw malformed(TopicProperty.INITIALIZE + " needs " + TopicProperty.CONTENT_FORMAT);
            }
            if (properties
                    .text(TopicProperty.DATA)
                    .filter(uri -> !uri.startsWith("/"))
                    .isPresent()) {
                throw malformed("the gateway cannot initialize data that another server hosts");
            }
            checkWellFormed(initialData(properties).orElseThrow());
        }
        return properties;
    }

    private static void checkWellFormed(TopicData data) throws Refusal {
        String what = TopicProperty.INITIALIZE.toString();
        switch (data.contentFormat()) {
            case ContentFormat.TEXT -> Json.text(data.bytes(), what, Reason.MALFORMED);
            case ContentFormat.JSON, ContentFormat.SENML_JSON -> Json.decode(data.bytes(), what, Reason.MALFORMED);
            case TopicProperties.CBOR_FORMAT, ContentFormat.SENML_CBOR ->
                Cbor.decode(data.bytes(), what, Reason.MALFORMED);
            default -> {}
        }
    }

    private static TopicProperties withCheckedData(TopicProperties given, String origin) throws Refusal {
        Optional<String> data = given.text(TopicProperty.DATA);
        return data.isPresent() ? given.with(TopicProperty.DATA, dataUri(data.get(), origin)) : given;
    }

    private static String dataUri(String given, String origin) throws Refusal {
        String text = given.startsWith(origin + "/") ? given.substring(origin.length()) : given;
        URI uri;
        try {
            uri = new URI(text);
        } catch (URISyntaxException e) {
            throw malformed(TopicProperty.DATA + " is not a URI: " + e.getReason());
        }
        Fence.checkAddress(uri);
        if (SHORT_PATH.matcher(Fence.pathReachedBy(uri)).matches()) {
            throw new Refusal(Reason.NOT_AUTHORIZED, "/s belongs to devices that sign");
        }
        if (uri.isAbsolute() && uri.getRawAuthority() != null && LinkParser.isUriText(text)) {
            return text;
        }
        if (!HOSTED_PATH.matcher(text).matches()) {
            throw malformed(
                    TopicProperty.DATA + " is a full URI, or an absolute path of letters, digits and ._~:@+=,-");
        }
        if (GATEWAY_PATH.matcher(text).matches() || ReservedNames.contains(text.substring(1))) {
            throw new Refusal(Reason.NOT_AUTHORIZED, "that path is the gateway's own; choose one under /ps/data/");
        }
        return text;
    }

    private static Refusal malformed(String explanation) {
        return new Refusal(Reason.MALFORMED, explanation);
    }
}
