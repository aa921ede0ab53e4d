package dev.roost.app.history;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.roost.app.testing.TestGateway;
import java.io.BufferedReader;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;

/** A consumer of the feed, which reads only when it is asked to. */
public final class EventStream implements AutoCloseable {
    private final Socket socket = new Socket();
    private final BufferedReader in;
    final int status;
    public String lastId = "";

    public EventStream(TestGateway gateway, String query, String lastEventId) throws IOException {
        socket.setSoTimeout(30_000);
        socket.connect(new InetSocketAddress(
                InetAddress.getLoopbackAddress(), URI.create(gateway.httpUri()).getPort()));
        socket.getOutputStream()
                .write(("GET /api/v1/feed" + query + " HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer "
                                + TestGateway.TOKEN + (lastEventId.isEmpty() ? "" : "\r\nLast-Event-ID: " + lastEventId)
                                + "\r\n\r\n")
                        .getBytes(UTF_8));
        in = new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8));
        status = Integer.parseInt(in.readLine().substring(9, 12));
    }

    /** The rest of the next line with this start. Chunks end between events, so their framing is just more lines. */
    private String next(String start) throws IOException {
        for (String line = in.readLine(); line != null; line = in.readLine()) {
            if (line.startsWith(start)) {
                return line.substring(start.length());
            }
            if (line.startsWith("id: ")) {
                lastId = line.substring(4);
            }
        }
        throw new EOFException();
    }

    public String comment() throws IOException {
        String comment = next(": ");
        lastId = next("id: ");
        return comment;
    }

    public JsonNode event() throws IOException {
        return TestGateway.parseJson(next("data: "));
    }

    long sequence() throws IOException {
        return event().get("sequence").asLong();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
