package dev.roost.app.standards;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.upokecenter.cbor.CBORObject;
import dev.roost.app.testing.RawClient;
import dev.roost.app.testing.Reply;
import java.util.Arrays;
import java.util.List;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.option.StandardOptionRegistry;

/** What an unsigned client sends. */
final class Plain {
    static final int NAME = 0;
    static final int DATA = 1;
    static final int RESOURCE_TYPE = 2;
    static final int FORMAT = 3;
    static final int TYPE = 4;
    static final int EXPIRATION = 5;
    static final int MAX_SUBSCRIBERS = 6;
    static final int OBSERVER_CHECK = 7;
    static final int INITIALIZE = 8;

    private Plain() {}

    static Reply register(RawClient client, String query, String links) {
        return client.request(Code.POST, "/rd?" + query, 40, links.getBytes(UTF_8));
    }

    /** Registers, and returns the location. */
    static String registered(RawClient client, String query, String links) {
        Reply reply = register(client, query, links);
        assertThat(reply.code()).as(reply.text()).isEqualTo("2.01");
        return reply.location();
    }

    static List<String> found(RawClient client, String target) {
        Reply reply = client.get(target);
        assertThat(reply.outcome()).isEqualTo("2.05");
        return reply.targets();
    }

    static CBORObject map() {
        return CBORObject.NewMap();
    }

    /** The properties of a topic whose data is at {@code /ps/data/<name>}. */
    static CBORObject topic(String name) {
        return map().Add(NAME, name).Add(DATA, "/ps/data/" + name).Add(RESOURCE_TYPE, "core.ps.data");
    }

    static Reply send(RawClient client, Code method, String target, CBORObject properties) {
        return client.request(method, target, 606, properties.EncodeToBytes());
    }

    /** Creates a topic, and returns its location. */
    static String created(RawClient client, CBORObject properties) {
        Reply reply = send(client, Code.POST, "/ps", properties);
        assertThat(reply.code()).as(reply.text()).isEqualTo("2.01");
        return reply.location();
    }

    static Reply publish(RawClient client, String name, String text) {
        return client.request(Code.PUT, "/ps/data/" + name, 0, text.getBytes(UTF_8));
    }

    /** Waits for the gateway's GET, and answers it with the block that it asks for. */
    static Request serveLinks(RawClient client, String links) {
        Request get = (Request) client.next().message();
        byte[] body = links.getBytes(UTF_8);
        int number = get.getOptions().hasBlock2() ? get.getOptions().getBlock2().getNum() : 0;
        int end = Math.min(body.length, (number + 1) * 256);
        Response response = answerTo(get, ResponseCode.CONTENT);
        response.getOptions().setContentFormat(40);
        if (body.length > 256) {
            response.getOptions().setBlock2(4, end < body.length, number);
        }
        response.setPayload(Arrays.copyOfRange(body, number * 256, end));
        client.send(response);
        return get;
    }

    static Response answerTo(Request request, ResponseCode code) {
        Response response = new Response(code);
        response.setType(CoAP.Type.ACK);
        response.setMID(request.getMID());
        response.setToken(request.getToken());
        return response;
    }

    static Request withEcho(RawClient client, String target, byte[] echo) {
        Request request = client.message(Code.POST, target);
        request.getOptions().addOption(StandardOptionRegistry.ECHO.create(echo));
        return request;
    }

    /** Meets the challenge of a simple registration, and reads the acknowledgment. */
    static void beginSimple(RawClient client, String target) {
        Reply challenge = client.request(Code.POST, target);
        assertThat(challenge.outcome()).isEqualTo("4.01 challenge");
        client.send(withEcho(client, target, challenge.echo()));
        assertThat(client.next().code()).isEqualTo("0.00");
    }
}
