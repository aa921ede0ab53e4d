package dev.roost.radio.link;

import static dev.roost.radio.Samples.assertDropped;
import static dev.roost.radio.Samples.bytes;
import static dev.roost.radio.Samples.flipped;
import static dev.roost.radio.Samples.hex;
import static dev.roost.radio.Samples.newKey;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.primitives.Bytes;
import dev.roost.channel.IdentityKey;
import dev.roost.radio.Drop;
import dev.roost.radio.Dropped;
import dev.roost.radio.frame.Fragments;
import dev.roost.radio.frame.Hop;
import dev.roost.radio.frame.MacAddress;
import dev.roost.radio.frame.MacFrame;
import dev.roost.radio.frame.Reassembly;
import dev.roost.radio.frame.SecurityLevel;
import dev.roost.radio.frame.Udp;
import dev.roost.radio.handshake.Agreement;
import dev.roost.radio.handshake.Exchange.Family;
import dev.roost.radio.handshake.FixedRsa;
import dev.roost.radio.handshake.Initiator;
import dev.roost.radio.handshake.NodeCredentials;
import dev.roost.radio.handshake.Responder;
import dev.roost.radio.link.Rig.Station;
import dev.roost.radio.node.Negotiation;
import dev.roost.radio.node.NodeLink;
import dev.roost.radio.sql.LinkTable;
import dev.roost.registry.Details;
import dev.roost.registry.Kit;
import dev.roost.registry.sql.DeviceTables;
import dev.roost.store.Database;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Curve;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RadioListenerTest {
    private static final byte[] HELLO = bytes(10);

    private Rig rig;
    private Station station;

    @BeforeEach
    void start(@TempDir Path folder) throws IOException {
        rig = new Rig(folder);
        station = rig.start(SecurityLevel.MIC_32);
    }

    @AfterEach
    void stop() {
        rig.close();
    }

    private static NodeCredentials node(SecurityLevel level) {
        return NodeCredentials.of(newKey(Curve.ED25519), Family.ECDH, level);
    }

    private NodeCredentials authorized() {
        return rig.authorize(node(SecurityLevel.ENC_MIC_32));
    }

    private static InetSocketAddress addressOf(NodeLink link) {
        return new InetSocketAddress(
                MacAddress.ofShort(link.agreement().shortAddress()).linkLocal(), Udp.NODE_PORT);
    }

    private static List<byte[]> frames(NodeCredentials node, NodeLink link, SecurityLevel level, long counter)
            throws Dropped {
        Hop hop = new Hop(Rig.PAN, MacAddress.ofShort(link.agreement().shortAddress()), MacAddress.GATEWAY);
        return Fragments.of(new Udp(Udp.NODE_PORT, Udp.COAP_PORT, HELLO), hop, level, 0)
                .frames(link.agreement().key(), Negotiation.extendedAddress(node.identity()), counter);
    }

    @Test
    void everyLevelAndExchangeCarriesTheLargestDatagram() throws Exception {
        Station lenient = rig.start(SecurityLevel.NONE);
        for (SecurityLevel level : SecurityLevel.values()) {
            NodeCredentials node = NodeCredentials.of(
                    newKey(Curve.P256), List.of(Family.values()).get(level.number() % 3), level);
            NodeLink link = lenient.link(rig.authorize(node.with(Rig.AUTHORITY.issueToNode(node.identity()))));
            assertThat(link.agreement().suite().level()).isEqualTo(level);
            assertThat(lenient.echo(link, bytes(Udp.MAX_PAYLOAD))).isEqualTo(bytes(Udp.MAX_PAYLOAD));
        }
        assertThat(lenient.listener().tally().handshakes()).isEqualTo(8);
    }

    @Test
    void badFramesAreCountedAndLeaveTheLinkWorking() throws Exception {
        NodeCredentials node = authorized();
        NodeLink link = station.link(node);
        byte[] sound = frames(node, link, SecurityLevel.ENC_MIC_32, 1000).get(0);
        Hop unlinked = new Hop(Rig.PAN, MacAddress.ofExtended(5), MacAddress.GATEWAY);

        for (SecurityLevel weaker : List.of(SecurityLevel.NONE, SecurityLevel.ENC, SecurityLevel.MIC_128)) {
            station.expectDrop(Drop.UNDER_PROTECTED, frames(node, link, weaker, 1000));
        }
        station.expectDrop(
                Drop.UNDER_PROTECTED,
                Fragments.of(new Udp(Udp.NODE_PORT, Udp.COAP_PORT, HELLO), unlinked, SecurityLevel.NONE, 0)
                        .frames(new byte[0], 0, 0));
        station.expectDrop(Drop.BAD_MIC, List.of(flipped(sound, 20, 1)));
        station.expectDrop(Drop.WRONG_ADDRESS, List.of(flipped(sound, 3, 1)));
        station.expectDrop(Drop.UNKNOWN_LINK, List.of(flipped(sound, 8, 1)));
        station.expectDrop(Drop.MALFORMED, List.of(Arrays.copyOf(sound, 12)));
        station.expectDrop(Drop.UNSUPPORTED, List.of(hex("020001")));
        station.expectDrop(Drop.UNKNOWN_HANDSHAKE, Fragments.ofFlight(HELLO, unlinked, 0));

        assertThat(rig.delivered).isEmpty();
        assertThat(station.echo(link, HELLO)).isEqualTo(HELLO);
    }

    @Test
    void gatewaysOnOneDatabaseShareKeysAndCounters() throws Exception {
        NodeCredentials node = authorized();
        NodeLink link = station.link(node);
        Station other = rig.start(SecurityLevel.MIC_32);

        for (Station next : List.of(station, other, station, other)) {
            assertThat(next.echo(link, HELLO))
                    .as("the node takes only rising counters")
                    .isEqualTo(HELLO);
        }
        station.expectDrop(Drop.REPLAY, frames(node, link, SecurityLevel.ENC_MIC_32, 3));
        other.expectDrop(Drop.REPLAY, frames(node, link, SecurityLevel.ENC_MIC_32, 0));
        assertThat(rig.delivered).hasSize(4);
    }

    @Test
    void theGatewayStopsSendingBeforeItsCounterWraps() throws Exception {
        NodeLink link = station.link(authorized());
        rig.update("UPDATE radio_links SET next_sent = " + (MacFrame.COUNTER_LIMIT - 1));

        station.air().send(link.protect(HELLO));
        assertThat(station.hear().counter()).isEqualTo(0xffff_fffeL);
        station.expectDrop(Drop.COUNTER_EXHAUSTED, link.protect(HELLO));
    }

    @Test
    void aCopyOfTheThirdFlightGetsTheSameAnswerAndResetsNothing() throws Exception {
        NodeCredentials node = authorized();
        Hop hop = new Hop(Rig.PAN, MacAddress.ofExtended(5), MacAddress.GATEWAY);
        Initiator initiator = new Initiator(node, Rig.PAN, 5, (byte) 1);
        byte[] second = exchange(initiator.hello(), hop);
        assertThat(exchange(initiator.hello(), hop)).isEqualTo(second);
        Initiator.Waiting waiting = initiator.answer(second);
        byte[] fourth = exchange(waiting.flight(), hop);
        Agreement agreement = waiting.finish(fourth);
        assertThat(station.echo(new NodeLink(agreement, Rig.PAN, 5), HELLO)).isEqualTo(HELLO);

        assertThat(exchange(waiting.flight(), hop)).isEqualTo(fourth);
        station.expectDrop(Drop.REPLAY, Fragments.ofFlight(initiator.hello(), hop, 0));
        station.expectDrop(Drop.REPLAY, new NodeLink(agreement, Rig.PAN, 5).protect(HELLO));
    }

    private byte[] exchange(byte[] flight, Hop hop) throws Exception {
        station.air().send(Fragments.ofFlight(flight, hop, 0));
        Reassembly reassembly = new Reassembly(Clock.systemUTC(), () -> {});
        Optional<Udp> answer = Optional.empty();
        while (answer.isEmpty()) {
            answer = reassembly.take(hop.back(), station.hear().body());
        }
        return answer.get().payload();
    }

    @Test
    void anAlteredHelloGivesNoLink() throws Exception {
        Hop hop = new Hop(Rig.PAN, MacAddress.ofExtended(5), MacAddress.GATEWAY);
        Initiator initiator = new Initiator(authorized(), Rig.PAN, 5, (byte) 1);
        Initiator.Waiting waiting = initiator.answer(exchange(flipped(initiator.hello(), 10, 1), hop));

        assertThat(exchange(waiting.flight(), hop)).isEqualTo(hex("01f002 01 02"));
        assertThat(station.listener().tally().drops(Drop.BAD_HANDSHAKE)).isEqualTo(1);
        assertThat(station.listener().tally().handshakes()).isZero();
    }

    @Test
    void aNodeBelowTheMinimumHearsThatNoSuiteIsCommon() {
        assertDropped(Drop.NO_COMMON_SUITE, () -> station.link(rig.authorize(node(SecurityLevel.ENC))));
        assertThat(station.listener().tally().drops(Drop.NO_COMMON_SUITE)).isEqualTo(1);
    }

    @Test
    void raisingTheMinimumShutsOutOlderLinks() throws Exception {
        NodeCredentials node = authorized();
        NodeLink link = station.link(node);
        Station strict = rig.start(SecurityLevel.ENC_MIC_64);

        strict.expectDrop(Drop.UNDER_PROTECTED, link.protect(HELLO));
        strict.expectDrop(Drop.UNDER_PROTECTED, frames(node, link, SecurityLevel.ENC_MIC_128, 5));
    }

    @Test
    void aStrangerIsPendingUntilItIsAuthorized() throws Exception {
        NodeCredentials node = node(SecurityLevel.ENC_MIC_32);
        NodeCredentials vouchedFor = NodeCredentials.of(node.key(), Family.IDENTITY, SecurityLevel.MIC_32)
                .with(Rig.AUTHORITY.issueToNode(node.identity()));

        assertDropped(Drop.NOT_AUTHORIZED, () -> station.link(vouchedFor));
        assertDropped(Drop.NOT_AUTHORIZED, () -> station.link(node));
        assertThat(rig.registry.findPending(node.identity())).isPresent();
        assertThat(station.echo(station.link(rig.authorize(node)), HELLO)).isEqualTo(HELLO);
    }

    @Test
    void aRevocationEndsTheLinkForGood() throws Exception {
        NodeCredentials node = authorized();
        NodeLink link = station.link(node);
        assertThat(station.echo(link, HELLO)).isEqualTo(HELLO);

        rig.registry.fleet().revoke(node.identity()).join();
        assertDropped(Drop.REVOKED, () -> station.link(node));
        rig.authorize(node);

        station.expectDrop(Drop.UNKNOWN_LINK, link.protect(HELLO));
        station.listener().send(HELLO, addressOf(link));
        await().until(() -> station.listener().tally().drops(Drop.UNKNOWN_LINK) == 2);
    }

    @Test
    void aRevocationThatOnlyTheDatabaseKnowsOfCountsToo() throws Exception {
        NodeLink link = station.link(authorized());
        rig.update("UPDATE devices SET revoked = TRUE");
        station.expectDrop(Drop.UNKNOWN_LINK, link.protect(HELLO));
    }

    @Test
    void deletingADeviceOrRestoringABackupEndsItsLink() throws Exception {
        NodeCredentials deleted = authorized();
        NodeLink first = station.link(deleted);
        NodeLink second = station.link(authorized());

        rig.registry.fleet().delete(deleted.identity()).join();
        station.expectDrop(Drop.UNKNOWN_LINK, first.protect(HELLO));
        Database.await(rig.database.write(DeviceTables::countRestore));
        rig.start(SecurityLevel.MIC_32).expectDrop(Drop.UNKNOWN_LINK, second.protect(HELLO));
    }

    @Test
    void aKitAdmitsAMemberThatHasNotRegistered() throws Exception {
        IdentityKey key = newKey(Curve.ED25519);
        DeviceKey sibling = DeviceKey.parse(newKey(Curve.P256).publicPoint().encode(), new byte[0]);
        Identity kit = Kit.identityOf(
                List.of(sibling, DeviceKey.parse(key.publicPoint().encode(), new byte[0])));
        NodeCredentials node = new NodeCredentials(
                key,
                new byte[0],
                List.of(sibling),
                Optional.empty(),
                Set.of(Family.ECDH),
                Set.of(SecurityLevel.MIC_64),
                Optional.empty());
        rig.registry.kits().authorize(kit, Details.NONE);
        NodeLink link = station.link(node);
        assertThat(station.echo(link, HELLO)).isEqualTo(HELLO);

        rig.registry.kits().revoke(kit);
        station.expectDrop(Drop.REVOKED, link.protect(HELLO));
        station.listener().send(HELLO, addressOf(link));
        await().until(() -> station.listener().tally().drops(Drop.REVOKED) == 2);
    }

    @Test
    void aNewKeyKeepsTheAddressAndEndsTheOldKey() throws Exception {
        NodeCredentials node = authorized();
        NodeLink old = station.link(node);
        NodeLink fresh = station.link(node);

        assertThat(fresh.agreement().shortAddress()).isEqualTo(old.agreement().shortAddress());
        station.expectDrop(Drop.BAD_MIC, old.protect(HELLO));
        assertThat(station.echo(fresh, HELLO)).isEqualTo(HELLO);
        byte[] stored = rig.database
                .read(sql -> LinkTable.find(sql, fresh.agreement().shortAddress()))
                .orElseThrow()
                .sealedKey();
        assertThat(Bytes.indexOf(stored, fresh.agreement().key()))
                .as("the key in the clear")
                .isNegative();
    }

    @Test
    void addressesGoRoundAndRunOutOnlyWhenDevicesHaveThemAll() throws Exception {
        rig.update("""
                WITH RECURSIVE n (i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 65533)
                INSERT INTO radio_links SELECT i, CAST(printf('%016d', i) AS BLOB), NULL, 0, 5, x'00', 0, 0, 0 FROM n WHERE i NOT IN (2, 65533)""");
        rig.update(
                "INSERT INTO devices (identity, revoked) SELECT identity, FALSE FROM radio_links WHERE short_address NOT IN (1, 7)");
        rig.update("UPDATE serials SET last_given = 100 WHERE name = 'radio-address'");

        assertThat(station.link(authorized()).agreement().shortAddress()).isEqualTo(65533);
        assertThat(station.link(authorized()).agreement().shortAddress()).isEqualTo(2);
        for (int neverRegistered : List.of(7, 1)) {
            NodeLink link = station.link(authorized());
            assertThat(link.agreement().shortAddress()).isEqualTo(neverRegistered);
            assertThat(station.echo(link, HELLO)).isEqualTo(HELLO);
        }
        assertDropped(Drop.OVERLOADED, () -> station.link(authorized()));
    }

    @Test
    void aFloodOfHellosGetsABoundedNumberOfAnswers() {
        Tally tally = new Tally();
        Responder.Keys keys =
                new Responder.Keys(newKey(Curve.ED25519), newKey(Curve.P256), () -> FixedRsa.KEY, Optional.empty());
        Handshakes handshakes = new Handshakes(
                new Responder(keys, SecurityLevel.MIC_32, Rig.PAN),
                rig.links(),
                tally,
                Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));
        byte[] hello = new Initiator(node(SecurityLevel.MIC_32), Rig.PAN, 0, (byte) 0).hello();

        assertThat(IntStream.range(0, 200)
                        .filter(address -> handshakes.answer(address, hello).isPresent()))
                .hasSize(Handshakes.FLIGHTS_PER_SECOND);
        assertThat(tally.drops(Drop.OVERLOADED)).isEqualTo(150);
    }
}
