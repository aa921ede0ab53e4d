package dev.roost.app.client;

import dev.roost.app.cli.Commands;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;

/** The {@code --gateway} option. */
public final class GatewayOption {
    @Option(
            names = "--gateway",
            paramLabel = "URI",
            converter = Converter.class,
            description = "The gateway's CoAP address (default: coap://localhost:5683).")
    private GatewayAddress address = GatewayAddress.parse("localhost");

    public CoapConnection connect() {
        return new CoapConnection(address, CoapConnection.ACK_TIMEOUT);
    }

    static final class Converter implements ITypeConverter<GatewayAddress> {
        @Override
        public GatewayAddress convert(String text) throws Exception {
            return Commands.converter(GatewayAddress::parse).convert(text);
        }
    }
}
