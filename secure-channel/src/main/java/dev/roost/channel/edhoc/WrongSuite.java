package dev.roost.channel.edhoc;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.Fault;
import java.util.List;

/** The responder wants another of its suites. */
public final class WrongSuite extends ChannelFailure {
    private static final long serialVersionUID = 1;

    private final List<Integer> supported;

    WrongSuite(List<Integer> supported) {
        super(Fault.WRONG_SUITE, "for this method the responder has the suites " + supported);
        this.supported = List.copyOf(supported);
    }

    List<Integer> supported() {
        return supported;
    }
}
