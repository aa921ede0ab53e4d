package dev.roost.app.client;

import dev.roost.app.cli.Terminal;
import java.io.PrintWriter;
import java.util.function.Consumer;

/** Tells a person what a command is waiting for, once and not at every attempt. */
public final class Notices {
    private final Consumer<String> listener;
    private String last = "";

    public Notices(Consumer<String> listener) {
        this.listener = listener;
    }

    /** Prints lines as text that cannot steer a terminal. */
    public static Consumer<String> printedOn(PrintWriter writer) {
        return line -> writer.println(Terminal.plain(line));
    }

    public synchronized void say(String notice) {
        if (!notice.equals(last)) {
            last = notice;
            listener.accept(notice);
        }
    }

    /** The trouble is over, so the same notice would be news again. */
    public synchronized void clear() {
        last = "";
    }
}
