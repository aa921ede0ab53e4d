package dev.roost.app.provisioning;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestSensor;
import dev.roost.app.testing.WithGateway;
import dev.roost.registry.Kit;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Curve;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class KitTest extends WithGateway {
    private record Box(List<TestSensor> members, Identity identity) {}

    private static Box newBox() {
        List<TestSensor> members = List.of(new TestSensor(), new TestSensor(Curve.P256), new TestSensor());
        return new Box(
                members,
                Kit.identityOf(members.stream()
                        .map(member ->
                                DeviceKey.restore(member.key.publicPoint().encode(), new byte[0]))
                        .toList()));
    }

    private Reply register(TestSensor sensor, Box box) {
        return gateway.register(
                sensor,
                "/rd",
                "</temp>;kit=\""
                        + box.members.stream()
                                .filter(member -> !member.equals(sensor))
                                .map(TestSensor::pk)
                                .collect(Collectors.joining(" "))
                        + "\"");
    }

    private int authorize(Box box, String location) {
        return gateway.http(
                        "POST",
                        "/api/v1/kits",
                        "{\"identity\":\"" + box.identity + "\",\"location\":\"" + location + "\"}")
                .statusCode();
    }

    private int revoke(Box box) {
        return gateway.http("POST", "/api/v1/kits/" + box.identity + "/revoke", null)
                .statusCode();
    }

    private List<String> locations(Box box) {
        return box.members.stream()
                .map(member -> gateway.device(member.identity).get("location").asText())
                .toList();
    }

    @Test
    void oneScanAdmitsTheMembersAndNoOneElse() {
        Box box = newBox();
        expect(register(box.members.get(0), box), "4.03 not-authorized");
        assertThat(gateway.device(box.members.get(0).identity).get("kit").asText())
                .isEqualTo(box.identity.toString());
        gateway.authorize(box.identity);
        expect(register(box.members.get(0), box), "4.03 not-authorized");

        assertThat(List.of(authorize(box, "Barn"), authorize(box, "Barn"))).containsExactly(201, 200);
        gateway.restart();
        box.members.forEach(member -> expect(register(member, box), "2.01"));
        expect(register(new TestSensor(), box), "4.03 not-authorized");
        assertThat(gateway.coap().get("/rd-lookup/res?location=Barn").links())
                .hasSize(3)
                .allMatch(link -> link.attribute("kit").isEmpty());
    }

    @Test
    void membersMoveWithTheKitUnlessTheyHaveAPlaceOfTheirOwn() {
        Box box = newBox();
        authorize(box, "Hall");
        box.members.forEach(member -> register(member, box));
        gateway.http("PATCH", "/api/v1/devices/" + box.members.get(1).identity, "{\"location\":\"Roof\"}");
        authorize(box, "Shed");
        assertThat(locations(box)).containsExactly("Shed", "Roof", "Shed");
    }

    @Test
    void revokingAKitShutsOutEveryMemberEvenOneThatHidesIt() {
        Box box = newBox();
        TestSensor active = box.members.get(0);
        assertThat(revoke(box)).isEqualTo(404);
        authorize(box, "Yard");
        register(active, box);
        gateway.register(active);
        assertThat(revoke(box)).isEqualTo(200);
        gateway.restartWith("--enrollment", "open");

        expect(gateway.publish(active, 1), "4.03 revoked");
        expect(register(box.members.get(1), box), "4.03 revoked");
        expect(gateway.register(box.members.get(2)), "4.03 revoked");
        assertThat(gateway.coap().get("/rd-lookup/ep?location=Yard").links()).isEmpty();
        gateway.restartWith();
    }

    @Test
    void authorizingAKitAgainLiftsOnlyItsOwnRevocation() {
        Box box = newBox();
        authorize(box, "Loft");
        box.members.forEach(member -> register(member, box));
        gateway.revoke(box.members.get(0).identity);
        revoke(box);

        gateway.authorize(box.members.get(1).identity);
        expect(register(box.members.get(1), box), "2.01");
        expect(register(box.members.get(2), box), "4.03 revoked");
        gateway.restart();
        authorize(box, "Loft");
        expect(register(box.members.get(0), box), "4.03 revoked");
        expect(gateway.publish(box.members.get(2), 1), "2.01");
    }

    @Test
    void aMemberHasNoOtherInformationAndDoesNotListItself() {
        Box box = newBox();
        TestSensor member = box.members.get(0);
        expect(register(new TestSensor(member.key, new byte[] {1}), box), "4.00 malformed");
        expect(gateway.register(member, "/rd", "</temp>;kit=\"" + member.pk() + "\""), "4.00 malformed");
    }
}
