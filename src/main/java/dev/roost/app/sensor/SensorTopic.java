package dev.roost.app.sensor;

import dev.roost.app.cli.Commands;
import dev.roost.directory.link.Attribute;
import dev.roost.directory.link.LinkParser;
import dev.roost.verifier.internal.Quote;
import dev.roost.verifier.internal.TopicPaths;
import picocli.CommandLine.ITypeConverter;

/**
 * A topic as its sensor registers it.
 *
 * @param type the link's {@code rt}; empty for none
 */
public record SensorTopic(String path, String type) {
    public SensorTopic {
        if (!TopicPaths.isValid(path)) {
            throw new IllegalArgumentException(Quote.of(path) + " is not a topic: a topic has " + TopicPaths.RULE);
        }
        if (!LinkParser.isValue(type)) {
            throw new IllegalArgumentException(Quote.of(type) + " cannot be a resource type");
        }
    }

    /** Reads {@code PATH} or {@code PATH=TYPE}, with or without the leading slash. */
    public static SensorTopic parse(String text) {
        Attribute parts = Attribute.fromQuery(text);
        String path = parts.name().strip();
        return new SensorTopic(path.startsWith("/") ? path : "/" + path, parts.text());
    }

    static final class Converter implements ITypeConverter<SensorTopic> {
        @Override
        public SensorTopic convert(String text) throws Exception {
            return Commands.converter(SensorTopic::parse).convert(text);
        }
    }
}
