package dev.roost.app.testing;

import com.fasterxml.jackson.databind.JsonNode;
import com.upokecenter.cbor.CBORObject;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkParser;
import dev.roost.verifier.Refusal;
import java.util.List;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.OptionSet;
import org.eclipse.californium.core.coap.option.StandardOptionRegistry;

/** A datagram from the gateway. */
public record Reply(Message message) {
    /** Such as "2.05", or "RST". */
    public String code() {
        return message.getType() == CoAP.Type.RST ? "RST" : CoAP.formatCode(message.getRawCode());
    }

    /** The code, and for an error its reason, such as "4.01 replay". */
    public String outcome() {
        return message.getRawCode() >> 5 < 4 ? code() : code() + " " + text().split(":", -1)[0];
    }

    public byte[] payload() {
        return message.getPayload();
    }

    public String text() {
        return message.getPayloadString();
    }

    public JsonNode json() {
        return TestGateway.parseJson(text());
    }

    /** The value of the first SenML record. */
    public double value() {
        return json().get(0).get("v").asDouble();
    }

    public CBORObject cbor() {
        return CBORObject.DecodeFromBytes(payload());
    }

    public List<Link> links() {
        try {
            return LinkParser.parse(payload());
        } catch (Refusal e) {
            throw new AssertionError(outcome() + ": " + text(), e);
        }
    }

    public List<String> targets() {
        return links().stream().map(Link::target).toList();
    }

    public OptionSet options() {
        return message.getOptions();
    }

    public String location() {
        return "/" + options().getLocationPathString();
    }

    public byte[] echo() {
        return options().getOtherOption(StandardOptionRegistry.ECHO).getValue();
    }
}
