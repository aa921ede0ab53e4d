package dev.roost.channel.coap;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.Fault;
import dev.roost.channel.oscore.ContextKeys;
import dev.roost.channel.oscore.OscoreOption;
import java.util.function.IntFunction;
import org.eclipse.californium.core.coap.BlockOption;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.CoAPMessageFormatException;
import org.eclipse.californium.core.coap.Message;
import org.eclipse.californium.core.coap.MessageFormatException;
import org.eclipse.californium.core.coap.Option;
import org.eclipse.californium.core.coap.OptionNumberRegistry;
import org.eclipse.californium.core.coap.OptionSet;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.network.serialization.DataSerializer;
import org.eclipse.californium.core.network.serialization.UdpDataParser;
import org.eclipse.californium.elements.util.DatagramReader;
import org.eclipse.californium.elements.util.DatagramWriter;

/** Splits a message into what OSCORE encrypts and what it leaves outside, and joins them again (RFC 8613, section 4). */
final class Layers {
    private static final int HOP_LIMIT = 16;

    private Layers() {}

    /** The code, the class E options and the payload. */
    static byte[] plaintext(Message message) {
        OptionSet options = message.getOptions();
        if (options.hasOscore() || options.hasProxyUri()) {
            throw new IllegalArgumentException("a message to protect cannot have an OSCORE or a Proxy-Uri option");
        }
        OptionSet inner = new OptionSet();
        for (Option option : options.asSortedList()) {
            if (!isClassU(option)) {
                inner.addOption(option);
            }
        }
        if (message instanceof Response && inner.hasObserve()) {
            // Partial IVs order notifications.
            inner.setObserve(0);
        }
        DatagramWriter writer = new DatagramWriter(message.getPayloadSize() + 64);
        writer.writeByte((byte) message.getRawCode());
        DataSerializer.serializeOptionsAndPayload(writer, inner, message.getPayload());
        return writer.toByteArray();
    }

    static Request outer(Request inner, ContextKeys.Sealed sealed) {
        return wrap(inner, new Request(inner.getOptions().hasObserve() ? Code.FETCH : Code.POST), sealed);
    }

    static Response outer(Response inner, ContextKeys.Sealed sealed) {
        return wrap(
                inner,
                new Response(inner.getOptions().hasObserve() ? ResponseCode.CONTENT : ResponseCode.CHANGED),
                sealed);
    }

    static ContextKeys.Sealed sealed(Message outer) throws ChannelFailure {
        OptionSet options = outer.getOptions();
        if (!options.hasOscore() || outer.getPayloadSize() == 0) {
            throw new ChannelFailure(Fault.MALFORMED, "a protected message needs an OSCORE option and a payload");
        }
        BlockOption block = outer instanceof Request ? options.getBlock1() : options.getBlock2();
        if (block != null && (block.isM() || block.getNum() > 0)) {
            throw new ChannelFailure(Fault.MALFORMED, "split a message into blocks before protecting it, not after");
        }
        return new ContextKeys.Sealed(OscoreOption.parse(options.getOscore()), outer.getPayload());
    }

    /**
     * Reads a plaintext into a message of the kind that its code makes.
     *
     * @throws MessageFormatException if it is none, or has a critical option that the parser does not know
     */
    static <M extends Message> M inner(Message outer, byte[] plaintext, IntFunction<M> ofCode, UdpDataParser parser) {
        if (plaintext.length == 0) {
            throw new MessageFormatException("the plaintext has no code");
        }
        M inner = ofCode.apply(plaintext[0] & 0xff);
        copyHeader(outer, inner);
        inner.setSourceContext(outer.getSourceContext());
        inner.setLocalAddress(outer.getLocalAddress());
        inner.setNanoTimestamp(outer.getNanoTimestamp());
        try {
            parser.parseOptionsAndPayload(new DatagramReader(plaintext, 1, plaintext.length - 1), inner);
        } catch (IllegalArgumentException | IllegalStateException e) {
            throw new MessageFormatException("the plaintext is not CoAP");
        }
        OptionSet options = inner.getOptions();
        if (options.hasOscore() || options.hasOption(ChannelOptions.EDHOC)) {
            throw new CoAPMessageFormatException(
                    "an OSCORE or EDHOC option is inside",
                    outer.getToken(),
                    outer.getMID(),
                    inner.getRawCode(),
                    outer.isConfirmable(),
                    ResponseCode.BAD_OPTION);
        }
        for (Option option : outer.getOptions().asSortedList()) {
            if (isClassU(option)
                    && option.getNumber() != ChannelOptions.EDHOC.getNumber()
                    && !options.hasOption(option.getNumber())) {
                options.addOption(option);
            }
        }
        return inner;
    }

    private static <M extends Message> M wrap(Message inner, M outer, ContextKeys.Sealed sealed) {
        copyHeader(inner, outer);
        if (inner.getDestinationContext() != null) {
            outer.setDestinationContext(inner.getDestinationContext());
        }
        for (Option option : inner.getOptions().asSortedList()) {
            if (isClassU(option) || option.getNumber() == OptionNumberRegistry.OBSERVE) {
                outer.getOptions().addOption(option);
            }
        }
        outer.getOptions().setOscore(sealed.option().encode());
        outer.setPayload(sealed.ciphertext());
        return outer;
    }

    private static void copyHeader(Message from, Message to) {
        to.setType(from.getType()).setMID(from.getMID()).setToken(from.getToken());
    }

    /** All others are class E, the unknown ones too. */
    private static boolean isClassU(Option option) {
        return switch (option.getNumber()) {
            case OptionNumberRegistry.URI_HOST,
                    OptionNumberRegistry.URI_PORT,
                    OptionNumberRegistry.PROXY_URI,
                    OptionNumberRegistry.PROXY_SCHEME,
                    HOP_LIMIT -> true;
            default -> option.getNumber() == ChannelOptions.EDHOC.getNumber();
        };
    }
}
