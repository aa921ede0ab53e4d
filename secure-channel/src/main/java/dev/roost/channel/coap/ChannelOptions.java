package dev.roost.channel.coap;

import java.util.List;
import org.eclipse.californium.core.coap.option.OpaqueOptionDefinition;

/** The names and numbers under which the channels travel in CoAP. */
public final class ChannelOptions {
    public static final List<String> EDHOC_PATH = List.of(".well-known", "edhoc");

    /** application/edhoc+cbor-seq, for responses. */
    public static final int EDHOC_FORMAT = 64;

    /** application/cid-edhoc+cbor-seq, for requests. */
    public static final int CID_EDHOC_FORMAT = 65;

    /** Marks a combined request (RFC 9668), whose recipient must ignore any value. Californium does not know it. */
    public static final OpaqueOptionDefinition EDHOC = new OpaqueOptionDefinition(21, "EDHOC", true, 0, 255);

    private ChannelOptions() {}
}
