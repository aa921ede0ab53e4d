package dev.roost.channel.edhoc;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.Fault;

/** How both ends prove who they are (RFC 9528, section 3.2). */
public enum Method {
    SIGNATURE(0),
    STATIC_DH(3);

    private final int number;

    Method(int number) {
        this.number = number;
    }

    int number() {
        return number;
    }

    static Method numbered(int number) throws ChannelFailure {
        for (Method method : values()) {
            if (method.number == number) {
                return method;
            }
        }
        throw new ChannelFailure(Fault.UNSUPPORTED_METHOD, "the methods are 0 and 3, not " + number);
    }
}
