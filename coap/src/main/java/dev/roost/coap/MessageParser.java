package dev.roost.coap;

import org.eclipse.californium.core.coap.OptionSet;
import org.eclipse.californium.core.coap.option.OptionRegistry;
import org.eclipse.californium.core.network.serialization.UdpDataParser;

/**
 * Californium's parser, with Size1 and Size2 cut to 2^31 - 1, which is past every limit too. Californium reads a larger
 * one as negative, and then throws wherever that message's options are listed.
 */
public final class MessageParser extends UdpDataParser {
    public MessageParser(OptionRegistry known) {
        super(/* strictEmptyMessageFormat= */ true, known);
    }

    @Override
    protected void assertValidOptions(OptionSet options) {
        super.assertValidOptions(options);
        if (options.hasSize1() && options.getSize1() < 0) {
            options.setSize1(Integer.MAX_VALUE);
        }
        if (options.hasSize2() && options.getSize2() < 0) {
            options.setSize2(Integer.MAX_VALUE);
        }
    }
}
