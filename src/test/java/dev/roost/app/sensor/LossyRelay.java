package dev.roost.app.sensor;

import dev.roost.app.client.GatewayAddress;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.SocketException;
import java.util.concurrent.atomic.AtomicInteger;

/** Carries one client's datagrams to a gateway on loopback, and loses the answers that it is told to. */
final class LossyRelay implements AutoCloseable {
    private final DatagramSocket socket = new DatagramSocket(0, InetAddress.getLoopbackAddress());
    private final AtomicInteger answersToLose = new AtomicInteger();
    private volatile Runnable onLoss = () -> {};

    LossyRelay(int gatewayPort) throws SocketException {
        Thread thread = new Thread(
                () -> carry(new InetSocketAddress(InetAddress.getLoopbackAddress(), gatewayPort)), "lossy relay");
        thread.setDaemon(true);
        thread.start();
    }

    /** Loses the next answers, and runs the action after the last of them. */
    void lose(int answers, Runnable action) {
        onLoss = action;
        answersToLose.set(answers);
    }

    private void carry(SocketAddress gateway) {
        SocketAddress client = gateway;
        try {
            while (true) {
                DatagramPacket packet = new DatagramPacket(new byte[2048], 2048);
                socket.receive(packet);
                boolean answer = packet.getSocketAddress().equals(gateway);
                if (!answer) {
                    client = packet.getSocketAddress();
                }
                if (!answer || answersToLose.get() == 0) {
                    packet.setSocketAddress(answer ? client : gateway);
                    socket.send(packet);
                } else if (answersToLose.decrementAndGet() == 0) {
                    onLoss.run();
                }
            }
        } catch (IOException e) {
            if (!socket.isClosed()) {
                throw new UncheckedIOException(e);
            }
        }
    }

    GatewayAddress address() {
        return new GatewayAddress("127.0.0.1", socket.getLocalPort());
    }

    @Override
    public void close() {
        socket.close();
    }
}
