package dev.roost.app.cost;

import java.util.List;
import java.util.stream.Stream;

/** The UDP payloads that a node sends and receives for one purpose. */
record Conversation(List<byte[]> sent, List<byte[]> received) {
    static final Conversation NONE = new Conversation(List.of(), List.of());

    static Conversation of(byte[] sent) {
        return new Conversation(List.of(sent), List.of());
    }

    int bytes() {
        return Stream.concat(sent.stream(), received.stream())
                .mapToInt(datagram -> datagram.length)
                .sum();
    }
}
