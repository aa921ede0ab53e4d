package dev.roost.channel.coap;

import static dev.roost.fuzz.Parser.surely;
import static org.assertj.core.api.Assertions.assertThat;

import dev.roost.coap.MessageParser;
import dev.roost.fuzz.Parser;
import java.util.HexFormat;
import java.util.List;
import java.util.function.IntFunction;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.MessageFormatException;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.Token;
import org.eclipse.californium.core.coap.option.StandardOptionRegistry;
import org.eclipse.californium.core.network.serialization.UdpDataParser;

/** What an OSCORE message holds once it is decrypted. */
public final class LayerParsers {
    private static final UdpDataParser OPTIONS = new MessageParser(StandardOptionRegistry.STANDARD_OPTIONS);
    private static final Message OUTER = Request.newPost().setMID(1).setToken(Token.EMPTY);

    private LayerParsers() {}

    public static List<Parser> all() {
        Request request = Request.newPut().setPayload("21.5");
        request.getOptions().addUriPath("ps").addUriQuery("a=b").setBlock1(2, false, 1);
        Response response = new Response(ResponseCode.CONTENT);
        response.setPayload("21.5").getOptions().setObserve(0).setContentFormat(0);
        return List.of(
                plaintext("inner request", code -> new Request(Code.valueOf(code)), request),
                plaintext("inner response", code -> new Response(ResponseCode.valueOf(code)), response));
    }

    private static Parser plaintext(String name, IntFunction<Message> ofCode, Message seed) {
        return Parser.ofBytes(
                name,
                MessageFormatException.class,
                input -> {
                    Message inner = Layers.inner(OUTER, input, ofCode, OPTIONS);
                    if (!inner.getOptions().hasProxyUri()) {
                        Message again = surely(() -> Layers.inner(OUTER, Layers.plaintext(inner), ofCode, OPTIONS));
                        assertThat(again.getPayload()).isEqualTo(inner.getPayload());
                    }
                },
                Layers.plaintext(seed),
                withLargestSizes(seed));
    }

    private static byte[] withLargestSizes(Message seed) {
        return HexFormat.of().parseHex("%02x".formatted(seed.getRawCode()) + "d40fffffffff" + "d413ffffffff");
    }
}
