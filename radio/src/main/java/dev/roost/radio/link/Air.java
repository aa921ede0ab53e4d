package dev.roost.radio.link;

import dev.roost.radio.Dropped;
import dev.roost.radio.frame.MacFrame;
import dev.roost.radio.frame.Zep;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.util.Arrays;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The UDP socket on which frames come and go in ZEP. */
final class Air implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Air.class);
    private static final int SOCKET_BUFFER_BYTES = 1 << 20;

    private final DatagramSocket socket;

    /** The bridge and the channel through which a node was heard. */
    record Way(InetSocketAddress bridge, int channel) {}

    record Heard(MacFrame frame, Way way) {}

    Air(InetSocketAddress address) throws IOException {
        socket = new DatagramSocket(address);
        socket.setReceiveBufferSize(SOCKET_BUFFER_BYTES);
    }

    InetSocketAddress address() {
        return (InetSocketAddress) socket.getLocalSocketAddress();
    }

    boolean isOpen() {
        return !socket.isClosed();
    }

    Heard hear() throws IOException, Dropped {
        DatagramPacket packet = new DatagramPacket(new byte[Zep.BUFFER_BYTES], Zep.BUFFER_BYTES);
        socket.receive(packet);
        Zep zep = Zep.parse(Arrays.copyOf(packet.getData(), packet.getLength()));
        return new Heard(
                MacFrame.parse(zep.frame()), new Way((InetSocketAddress) packet.getSocketAddress(), zep.channel()));
    }

    /** One datagram's frames stay together, since a node reassembles one at a time. */
    synchronized void send(List<byte[]> frames, Way way) {
        try {
            for (byte[] frame : frames) {
                byte[] datagram = new Zep(way.channel, frame).encode();
                socket.send(new DatagramPacket(datagram, datagram.length, way.bridge));
            }
        } catch (IOException e) {
            LOG.debug("A frame is lost, as any may be", e);
        }
    }

    @Override
    public void close() {
        socket.close();
    }
}
