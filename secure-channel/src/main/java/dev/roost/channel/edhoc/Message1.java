package dev.roost.channel.edhoc;

import static org.bouncycastle.util.Arrays.concatenate;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.ConnectionId;
import java.util.List;

/** The initiator's offer. The last of the suites is the selected one. */
record Message1(int method, List<Integer> suites, byte[] ephemeralKey, ConnectionId initiatorId, boolean wantsValue) {
    /** The EAD item with which aiocoap asks for the responder's credential by value. A responder may ignore it. */
    private static final long CREDENTIAL_BY_VALUE = 15;

    static Message1 parse(byte[] message) throws ChannelFailure {
        Items items = new Items(message, "message_1");
        return new Message1(
                items.integer("METHOD"),
                items.suites("SUITES_I"),
                items.bytes("G_X"),
                ConnectionId.parse(items.identifier("C_I")),
                items.ead().contains(CREDENTIAL_BY_VALUE));
    }

    byte[] encode() {
        return concatenate(new byte[][] {
            Items.encode(method),
            Items.encodeSuites(suites),
            Items.encode((Object) ephemeralKey),
            Items.encodeIdentifier(initiatorId.bytes()),
            wantsValue ? Items.encode(CREDENTIAL_BY_VALUE) : new byte[0]
        });
    }
}
