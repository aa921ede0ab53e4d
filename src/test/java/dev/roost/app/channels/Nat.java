package dev.roost.app.channels;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;

/** Carries one client's datagrams to a port on loopback, from a port that can change. */
public final class Nat implements AutoCloseable {
    public final List<byte[]> sent = new CopyOnWriteArrayList<>();

    volatile Predicate<byte[]> drops = datagram -> false;

    private final DatagramSocket inside = new DatagramSocket(0, InetAddress.getLoopbackAddress());
    private final InetSocketAddress gateway;
    private volatile DatagramSocket outside;
    private volatile SocketAddress client;

    private interface Route {
        void pass(DatagramPacket packet) throws IOException;
    }

    public Nat(int gatewayPort) throws IOException {
        gateway = new InetSocketAddress(InetAddress.getLoopbackAddress(), gatewayPort);
        changePort();
        carry(inside, packet -> {
            client = packet.getSocketAddress();
            byte[] datagram = Arrays.copyOf(packet.getData(), packet.getLength());
            sent.add(datagram);
            if (!drops.test(datagram)) {
                inject(datagram);
            }
        });
    }

    public int port() {
        return inside.getLocalPort();
    }

    void inject(byte[] datagram) throws IOException {
        outside.send(new DatagramPacket(datagram, datagram.length, gateway));
    }

    void changePort() throws IOException {
        DatagramSocket old = outside;
        outside = new DatagramSocket(0, InetAddress.getLoopbackAddress());
        carry(outside, packet -> inside.send(new DatagramPacket(packet.getData(), packet.getLength(), client)));
        if (old != null) {
            old.close();
        }
    }

    private static void carry(DatagramSocket from, Route route) {
        Thread thread = new Thread(
                () -> {
                    try {
                        while (true) {
                            DatagramPacket packet = new DatagramPacket(new byte[2048], 2048);
                            from.receive(packet);
                            route.pass(packet);
                        }
                    } catch (IOException e) {
                        if (!from.isClosed()) {
                            throw new UncheckedIOException(e);
                        }
                    }
                },
                "nat");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() {
        inside.close();
        outside.close();
    }
}
