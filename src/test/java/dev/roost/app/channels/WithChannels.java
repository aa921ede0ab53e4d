package dev.roost.app.channels;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.testing.WithGateway;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Protection;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests of the channels, which close the peers that they open. */
abstract class WithChannels extends WithGateway {
    private final List<Peer> peers = new ArrayList<>();

    /** Runs a test once for each channel. */
    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest
    @EnumSource(
            value = Protection.class,
            names = {"DTLS", "OSCORE"})
    @interface OnBothChannels {}

    <P extends Peer> P open(P peer) {
        peers.add(peer);
        return peer;
    }

    @AfterEach
    void closePeers() {
        peers.forEach(Peer::close);
        peers.clear();
    }

    /** The metric. */
    long refusals(String reason) {
        Matcher line = Pattern.compile("roost_refusals_total\\{reason=\"" + reason + "\"} (\\d+)")
                .matcher(gateway.http("GET", "/metrics", null).body());
        assertThat(line.find()).as(reason).isTrue();
        return Long.parseLong(line.group(1));
    }

    String lastRefusal(Identity device) {
        return gateway.device(device).at("/lastRefusal/reason").asText();
    }

    List<Double> values(Identity device) {
        return gateway.history(device).stream()
                .map(item -> item.at("/records/0/v").asDouble())
                .toList();
    }
}
