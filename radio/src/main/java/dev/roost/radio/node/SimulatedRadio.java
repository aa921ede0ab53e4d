package dev.roost.radio.node;

import dev.roost.radio.Dropped;
import dev.roost.radio.frame.MacFrame;
import dev.roost.radio.frame.Zep;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.net.PortUnreachableException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** A node's radio: a UDP socket that speaks ZEP with one gateway. One thread may send while another receives. */
public final class SimulatedRadio implements AutoCloseable {
    private static final int CHANNEL = 26;

    private final DatagramSocket socket;
    private final Consumer<byte[]> sniffer;

    /** The sniffer sees each ZEP datagram, in both directions. */
    public SimulatedRadio(InetSocketAddress gateway, Consumer<byte[]> sniffer) throws IOException {
        this.sniffer = sniffer;
        socket = new DatagramSocket(
                new InetSocketAddress(gateway.getAddress().isLoopbackAddress() ? gateway.getAddress() : null, 0));
        socket.connect(gateway);
    }

    public void send(List<byte[]> frames) throws IOException {
        for (byte[] frame : frames) {
            byte[] datagram = new Zep(CHANNEL, frame).encode();
            sniffer.accept(datagram);
            try {
                socket.send(new DatagramPacket(datagram, datagram.length));
            } catch (PortUnreachableException e) {
                // On the air, a gateway that is down is just silence.
            }
        }
    }

    /** Empty if no sound frame comes. It may return before the time is over. */
    public Optional<MacFrame> receive(Duration timeout) throws IOException {
        DatagramPacket packet = new DatagramPacket(new byte[Zep.BUFFER_BYTES], Zep.BUFFER_BYTES);
        try {
            socket.setSoTimeout((int) Math.max(1, timeout.toMillis()));
            socket.receive(packet);
            byte[] datagram = Arrays.copyOf(packet.getData(), packet.getLength());
            sniffer.accept(datagram);
            return Optional.of(MacFrame.parse(Zep.parse(datagram).frame()));
        } catch (SocketTimeoutException | PortUnreachableException | Dropped e) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        socket.close();
    }
}
