package dev.roost.app.standards;

import static dev.roost.app.standards.Plain.found;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.net.InetAddresses;
import dev.roost.app.testing.Reply;
import dev.roost.app.testing.TestGateway;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketTimeoutException;
import java.net.StandardProtocolFamily;
import java.net.StandardSocketOptions;
import java.nio.channels.DatagramChannel;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.network.serialization.UdpDataParser;
import org.eclipse.californium.core.network.serialization.UdpDataSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Every datagram here goes out on the loopback interface, with a time to live of 0. */
class MulticastTest {
    private static final String ALL_NODES = "224.0.1.187";
    private static final String ALL_DIRECTORIES = "224.0.1.190";

    private static void ask(DatagramSocket socket, TestGateway gateway, String group, Code method, String target)
            throws IOException {
        Request request = gateway.coap().message(method, target);
        request.setType(CoAP.Type.NON);
        byte[] bytes = new UdpDataSerializer().getByteArray(request);
        socket.send(new DatagramPacket(bytes, bytes.length, InetAddresses.forString(group), gateway.coapPort()));
    }

    private static Reply receive(DatagramSocket socket, TestGateway gateway, int seconds) throws IOException {
        DatagramPacket packet = new DatagramPacket(new byte[2048], 2048);
        socket.setSoTimeout(seconds * 1000);
        socket.receive(packet);
        assertThat(packet.getSocketAddress())
                .isEqualTo(new InetSocketAddress(socket.getLocalAddress(), gateway.coapPort()));
        return new Reply(new UdpDataParser().parseMessage(Arrays.copyOf(packet.getData(), packet.getLength())));
    }

    @Test
    void onlyDiscoveryThatMatchesIsAnsweredAndOnlyWithTheFlag(@TempDir Path folder) throws IOException {
        InetAddress loopback = InetAddresses.forString("127.0.0.1");
        try (TestGateway gateway = TestGateway.in(folder, "--multicast", "--allow-unsigned");
                DatagramChannel channel = DatagramChannel.open(StandardProtocolFamily.INET)) {
            channel.bind(new InetSocketAddress(loopback, 0))
                    .setOption(StandardSocketOptions.IP_MULTICAST_IF, NetworkInterface.getByInetAddress(loopback))
                    .setOption(StandardSocketOptions.IP_MULTICAST_TTL, 0);
            DatagramSocket socket = channel.socket();
            ask(socket, gateway, ALL_NODES, Code.GET, "/.well-known/core?rt=none");
            ask(socket, gateway, ALL_NODES, Code.GET, "/.well-known/core?page=1");
            ask(socket, gateway, ALL_NODES, Code.GET, "/nothing");
            ask(socket, gateway, ALL_DIRECTORIES, Code.POST, "/rd?ep=everyone");
            // An answer to a group waits for up to a second. Meanwhile a new gateway's allowance of them fills.
            assertThatThrownBy(() -> receive(socket, gateway, 2)).isInstanceOf(SocketTimeoutException.class);

            ask(socket, gateway, ALL_DIRECTORIES, Code.GET, "/.well-known/core?rt=core.rd");
            ask(socket, gateway, ALL_NODES, Code.GET, "/.well-known/core?rt=core.ps");
            assertThat(List.of(
                            receive(socket, gateway, 20).targets(),
                            receive(socket, gateway, 20).targets()))
                    .containsExactlyInAnyOrder(List.of("/rd"), List.of("/ps"));
            assertThat(found(gateway.coap(), "/rd-lookup/ep")).isEmpty();

            gateway.restartWith();
            ask(socket, gateway, ALL_NODES, Code.GET, "/.well-known/core");
            ask(socket, gateway, ALL_DIRECTORIES, Code.GET, "/.well-known/core");
            assertThatThrownBy(() -> receive(socket, gateway, 2)).isInstanceOf(SocketTimeoutException.class);
        }
    }
}
