package dev.roost.coap;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.util.Arrays;
import org.eclipse.californium.elements.RawData;
import org.eclipse.californium.elements.RawDataChannel;
import org.eclipse.californium.elements.UDPConnector;
import org.eclipse.californium.elements.UdpEndpointContext;
import org.eclipse.californium.elements.config.Configuration;
import org.eclipse.californium.elements.util.ClockUtil;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Californium's UDP socket behind {@link Reach}. It sends on the caller's thread, so nothing queues or changes hands. */
final class GuardedSocket extends UDPConnector implements Reach.Wire {
    private static final Logger LOG = LoggerFactory.getLogger(GuardedSocket.class);

    private final FloodFilter floodFilter;
    private final Reach reach;
    private final ProtocolExecutor protocol;
    private volatile @Nullable DatagramSocket bound;
    private volatile RawDataChannel guardedReceiver = datagram -> {};

    GuardedSocket(InetSocketAddress address, Configuration configuration, Dispatcher dispatcher) {
        super(address, configuration);
        floodFilter = dispatcher.floodFilter();
        reach = dispatcher.reach();
        protocol = dispatcher.protocol();
    }

    @Override
    protected void init(DatagramSocket socket) throws IOException {
        bound = socket;
        super.init(socket);
    }

    @Override
    public void setRawDataReceiver(RawDataChannel receiver) {
        guardedReceiver = datagram -> protocol.runHere(() -> {
            reach.received(datagram.getBytes(), datagram.getInetSocketAddress(), this);
            receiver.receiveData(datagram);
        });
        super.setRawDataReceiver(guardedReceiver);
    }

    /** Californium's own spells out the socket's address for its log, for every datagram. */
    @Override
    public void processDatagram(DatagramPacket packet) {
        byte[] datagram = Arrays.copyOf(packet.getData(), packet.getLength());
        InetSocketAddress peer = new InetSocketAddress(packet.getAddress(), packet.getPort());
        if (peer.getPort() != 0 && !floodFilter.drops(datagram, peer)) {
            guardedReceiver.receiveData(RawData.inbound(
                    datagram, new UdpEndpointContext(peer), false, ClockUtil.nanoRealtime(), effectiveAddr));
        }
    }

    @Override
    public void send(RawData message) {
        message.onContextEstablished(new UdpEndpointContext(message.getInetSocketAddress()));
        reach.send(message.getBytes(), message.getInetSocketAddress(), this);
        message.onSent();
    }

    @Override
    public void write(byte[] datagram, InetSocketAddress peer) {
        try {
            requireNonNull(bound).send(new DatagramPacket(datagram, datagram.length, peer));
        } catch (IOException e) {
            LOG.debug("A datagram is lost, as any may be", e);
        }
    }
}
