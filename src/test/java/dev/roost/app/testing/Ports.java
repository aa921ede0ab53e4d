package dev.roost.app.testing;

import java.io.IOException;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.ServerSocket;

/** Ports below those that the system gives to clients, so that none is taken while a gateway restarts. */
public final class Ports {
    private static final int FIRST = 10_000;
    private static final int COUNT = 20_000;

    /** Processes that test side by side start far apart. */
    private static long next = ProcessHandle.current().pid() * 3989;

    private Ports() {}

    /** One that is free for both UDP and TCP. */
    public static synchronized int next() {
        for (int tried = 0; tried < COUNT; tried++) {
            int port = FIRST + (int) (next++ % COUNT);
            if (isFree(port)) {
                return port;
            }
        }
        throw new IllegalStateException("no port is free");
    }

    private static boolean isFree(int port) {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (DatagramSocket udp = new DatagramSocket(port, loopback);
                ServerSocket tcp = new ServerSocket(port, 1, loopback)) {
            return udp.isBound() && tcp.isBound();
        } catch (IOException taken) {
            return false;
        }
    }
}
