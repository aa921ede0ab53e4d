package dev.roost.app.client;

import dev.roost.app.cli.CommandFailure;
import java.util.Optional;
import java.util.function.Supplier;
import picocli.CommandLine.Option;

/** The choice of a channel: DTLS by a coaps address, or {@code --oscore}. */
public final class ChannelOption {
    @Option(names = "--oscore", description = "Shake hands with EDHOC, and protect every message with OSCORE.")
    private boolean oscore;

    public boolean isChosenFor(GatewayAddress address) {
        return oscore || address.dtls();
    }

    /** Asks for the end only if a channel is chosen. */
    public CoapConnection connect(GatewayAddress address, Supplier<ChannelEnd> end) {
        if (oscore && address.dtls()) {
            throw new CommandFailure("--oscore needs a coap:// address; " + address + " is for DTLS");
        }
        return new CoapConnection(
                address, CoapConnection.ACK_TIMEOUT, isChosenFor(address) ? Optional.of(end.get()) : Optional.empty());
    }
}
