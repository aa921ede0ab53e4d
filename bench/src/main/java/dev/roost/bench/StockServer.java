package dev.roost.bench;

import COSE.CoseException;
import COSE.MessageTag;
import COSE.OneKey;
import COSE.Sign1Message;
import com.upokecenter.cbor.CBORObject;
import dev.roost.directory.Handles;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.Sha256;
import dev.roost.verifier.internal.TopicPaths;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.Security;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import net.i2p.crypto.eddsa.EdDSASecurityProvider;
import org.eclipse.californium.core.CoapResource;
import org.eclipse.californium.core.CoapServer;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.config.CoapConfig;
import org.eclipse.californium.core.network.CoapEndpoint;
import org.eclipse.californium.core.server.resources.CoapExchange;
import org.eclipse.californium.core.server.resources.Resource;
import org.eclipse.californium.elements.config.Configuration;
import org.eclipse.californium.elements.config.UdpConfig;

/** The stock way: Californium as it comes, with cose-java checking each signature, and nothing stored. */
public final class StockServer extends CoapResource {
    private final List<Device> devices = new ArrayList<>();

    private record Device(Identity identity, OneKey key, AtomicLong last) {}

    private StockServer(Path keys) throws IOException, CoseException {
        super("s");
        for (String line : Files.readAllLines(keys)) {
            byte[] key = HexFormat.of().parseHex(line);
            devices.add(new Device(
                    Identity.fromBytes(Sha256.truncated(key)),
                    new OneKey(CBORObject.DecodeFromBytes(key)),
                    new AtomicLong(1)));
        }
    }

    /** Takes a port, and a file with a COSE_Key in hex for each handle. */
    public static void main(String[] arguments) throws IOException, CoseException, InterruptedException {
        Security.addProvider(new EdDSASecurityProvider());
        CoapConfig.register();
        UdpConfig.register();
        Configuration configuration = Configuration.createStandardWithoutFile();
        CoapServer server = new CoapServer(configuration);
        server.addEndpoint(new CoapEndpoint.Builder()
                .setConfiguration(configuration)
                .setInetSocketAddress(
                        new InetSocketAddress(InetAddress.getLoopbackAddress(), Integer.parseInt(arguments[0])))
                .build());
        server.add(new StockServer(Path.of(arguments[1]))).start();
        Thread.currentThread().join();
    }

    @Override
    public Resource getChild(String name) {
        return this;
    }

    @Override
    public void handlePUT(CoapExchange exchange) {
        List<String> path = exchange.getRequestOptions().getUriPath();
        Device device = devices.get((int) Handles.parse(path.get(1)) - 1);
        String target = TopicPaths.target(device.identity(), Sensors.TOPICS.get(Integer.parseInt(path.get(2))));
        try {
            Sign1Message message =
                    (Sign1Message) COSE.Message.DecodeFromBytes(exchange.getRequestPayload(), MessageTag.Sign1);
            message.setExternal(
                    new Binding(device.identity(), target, device.last().incrementAndGet()).externalData());
            exchange.respond(message.validate(device.key()) ? ResponseCode.CHANGED : ResponseCode.UNAUTHORIZED);
        } catch (CoseException e) {
            exchange.respond(ResponseCode.BAD_REQUEST, e.toString());
        }
    }
}
