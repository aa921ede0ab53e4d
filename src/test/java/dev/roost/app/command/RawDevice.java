package dev.roost.app.command;

import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import dev.roost.app.testing.TestSensor;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.PublicPoint;
import dev.roost.verifier.internal.Receipt;
import dev.roost.verifier.internal.RegistrationAnswer;
import dev.roost.verifier.internal.SignedCommand;
import org.eclipse.californium.core.coap.CoAP.Code;

/** A registered device that asks for commands one datagram at a time. */
final class RawDevice {
    final TestSensor sensor;
    final CommandApi api;
    final PublicPoint gatewayKey;
    private final TestGateway gateway;

    /** The last request, for sending again. */
    byte[] request;

    RawDevice(TestGateway gateway, Curve curve) throws Refusal {
        this.gateway = gateway;
        sensor = new TestSensor(curve);
        api = new CommandApi(gateway, sensor.identity);
        gateway.authorize(sensor.identity);
        Reply reply = gateway.register(sensor);
        gatewayKey = RegistrationAnswer.open(
                        reply.payload(), new Binding(sensor.identity, reply.location(), sensor.sequence))
                .gatewayKey();
    }

    RawDevice(TestGateway gateway) throws Refusal {
        this(gateway, Curve.ED25519);
    }

    static Receipt done(long number) {
        return new Receipt(number, Receipt.Status.DONE, "");
    }

    static boolean announces(Reply reply) {
        assertThat(reply.code()).as(reply.text()).isIn("2.01", "2.04");
        return reply.options().hasMaxAge() && reply.options().getMaxAge() == 0;
    }

    String target() {
        return Receipt.target(sensor.identity);
    }

    Reply ask(Receipt receipt) {
        request = sensor.cose(target(), receipt.encode(), ++sensor.sequence, 1);
        return post(request);
    }

    /** Each request comes from a new port. */
    Reply post(byte[] message) {
        return gateway.newClient().request(Code.POST, "/s/" + sensor.handle + "/c", -1, message);
    }

    SignedCommand open(Reply reply) throws Refusal {
        assertThat(reply.outcome()).as(reply.text()).isEqualTo("2.04");
        assertThat(reply.options().getContentFormat()).isEqualTo(18);
        return SignedCommand.open(
                reply.payload(), gatewayKey, new Binding(sensor.identity, target(), sensor.sequence), 0);
    }

    /** The number of the command that answers this receipt, or 0 for none. */
    long next(Receipt receipt) throws Refusal {
        return numberIn(ask(receipt));
    }

    long numberIn(Reply reply) throws Refusal {
        assertThat(reply.outcome()).as(reply.text()).isEqualTo("2.04");
        return reply.payload().length == 0 ? 0 : open(reply).number();
    }
}
