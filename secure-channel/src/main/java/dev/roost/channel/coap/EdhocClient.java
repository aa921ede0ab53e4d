package dev.roost.channel.coap;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.Fault;
import dev.roost.channel.edhoc.Framing;
import dev.roost.channel.edhoc.Initiator;
import dev.roost.channel.edhoc.Party;
import dev.roost.channel.edhoc.Session;
import dev.roost.channel.edhoc.WrongSuite;
import java.io.IOException;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Option;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.option.StandardOptionRegistry;

/** Runs the initiator's side of EDHOC over CoAP (RFC 9528, appendix A.2). */
public record EdhocClient(Initiator.Settings settings, Transport transport) {
    /** Two round trips, confirmed by message_4. If the gateway does not know the key, it starts again by value. */
    public Session connect() throws ChannelFailure, IOException, InterruptedException {
        try {
            return confirm(begin());
        } catch (ChannelFailure e) {
            if (e.fault() != Fault.UNKNOWN_CREDENTIAL
                    || settings.parties().stream().allMatch(Party::byValue)) {
                throw e;
            }
            return confirm(new EdhocClient(settings.sendingValue(), transport).begin());
        }
    }

    /** One round trip, or two if the suite is negotiated. Finish with {@link OscoreClient#combining}. */
    public Initiator.Finished begin() throws ChannelFailure, IOException, InterruptedException {
        Initiator initiator = Initiator.start(settings);
        try {
            return begin(initiator);
        } catch (WrongSuite answer) {
            return begin(initiator.renegotiate(answer));
        }
    }

    private Initiator.Finished begin(Initiator initiator) throws ChannelFailure, IOException, InterruptedException {
        return initiator.receive(post(new Framing.First(initiator.message1()).encode()));
    }

    private Session confirm(Initiator.Finished finished) throws ChannelFailure, IOException, InterruptedException {
        finished.session().confirm(post(new Framing.Next(finished.responderId(), finished.message3()).encode()));
        return finished.session();
    }

    private byte[] post(byte[] payload) throws ChannelFailure, IOException, InterruptedException {
        Response response = transport.exchange(request(payload));
        Option echo = response.getOptions().getOtherOption(StandardOptionRegistry.ECHO);
        if (echo != null && response.getCode() == ResponseCode.UNAUTHORIZED) {
            Request again = request(payload);
            again.getOptions().addOption(echo);
            response = transport.exchange(again);
        }
        if (!response.isSuccess()) {
            throw ClientExchange.unprotected(response);
        }
        return response.getPayload();
    }

    private static Request request(byte[] payload) {
        Request request = Request.newPost();
        ChannelOptions.EDHOC_PATH.forEach(request.getOptions()::addUriPath);
        request.setPayload(payload).getOptions().setContentFormat(ChannelOptions.CID_EDHOC_FORMAT);
        return request;
    }
}
