package dev.roost.radio.coap;

import dev.roost.radio.frame.MacAddress;
import dev.roost.radio.frame.Udp;
import dev.roost.radio.link.RadioListener;
import java.net.DatagramPacket;
import java.net.InetSocketAddress;
import java.util.concurrent.atomic.AtomicBoolean;
import org.eclipse.californium.elements.Connector;
import org.eclipse.californium.elements.EndpointContextMatcher;
import org.eclipse.californium.elements.RawData;
import org.eclipse.californium.elements.RawDataChannel;
import org.eclipse.californium.elements.UdpEndpointContext;
import org.eclipse.californium.elements.util.ClockUtil;

/** Shows the radio to Californium as UDP, with each node at its link-local address. */
public final class RadioConnector implements Connector {
    private final InetSocketAddress address = new InetSocketAddress(MacAddress.GATEWAY.linkLocal(), Udp.COAP_PORT);
    private final AtomicBoolean started = new AtomicBoolean();
    private final RadioListener radio;
    private volatile RawDataChannel receiver = datagram -> {};
    private volatile boolean running;

    public RadioConnector(RadioListener radio) {
        this.radio = radio;
    }

    @Override
    public void start() {
        running = true;
        if (!started.getAndSet(true)) {
            radio.start(this::deliver);
        }
    }

    private void deliver(byte[] datagram, InetSocketAddress node) {
        if (running) {
            receiver.receiveData(
                    RawData.inbound(datagram, new UdpEndpointContext(node), false, ClockUtil.nanoRealtime(), address));
        }
    }

    @Override
    public void processDatagram(DatagramPacket packet) {
        throw new UnsupportedOperationException("datagrams come only from links");
    }

    @Override
    public void send(RawData message) {
        message.onContextEstablished(new UdpEndpointContext(message.getInetSocketAddress()));
        radio.send(message.getBytes(), message.getInetSocketAddress());
        message.onSent();
    }

    @Override
    public void setRawDataReceiver(RawDataChannel channel) {
        receiver = channel;
    }

    @Override
    public void setEndpointContextMatcher(EndpointContextMatcher matcher) {
        // As on plain UDP, a peer is its address and has no session to match.
    }

    @Override
    public InetSocketAddress getAddress() {
        return address;
    }

    @Override
    public String getProtocol() {
        return "UDP";
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public void stop() {
        running = false;
    }

    @Override
    public void destroy() {
        stop();
        radio.close();
    }
}
