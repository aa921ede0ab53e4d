package dev.roost.app.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import dev.roost.app.Main;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import picocli.CommandLine;

/** A run of the roost command in this process, on a thread of its own, with its output captured. */
public final class Run implements AutoCloseable {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();
    private final FutureTask<Integer> status;
    private final Thread thread;

    private Run(Map<String, String> environment, Object... arguments) {
        CommandLine program =
                Main.commandLine(environment).setOut(new PrintWriter(out, true)).setErr(new PrintWriter(err, true));
        CommandLine.IExecutionExceptionHandler usual = program.getExecutionExceptionHandler();
        program.setExecutionExceptionHandler((failure, command, parsed) -> failure instanceof InterruptedException
                ? 130
                : usual.handleExecutionException(failure, command, parsed));
        status = new FutureTask<>(() ->
                program.execute(Arrays.stream(arguments).map(String::valueOf).toArray(String[]::new)));
        thread = new Thread(status, "roost " + arguments[0]);
        thread.setDaemon(true);
        thread.start();
    }

    public static Run roost(Object... arguments) {
        return new Run(Map.of(), arguments);
    }

    public static Run withEnvironment(Map<String, String> environment, Object... arguments) {
        return new Run(environment, arguments);
    }

    /** Waits for the end, which must have this exit status. */
    public Run exits(int expected) {
        try {
            assertThat(status.get(2, TimeUnit.MINUTES))
                    .as("the exit status after: %s", err)
                    .isEqualTo(expected);
        } catch (InterruptedException | ExecutionException | TimeoutException e) {
            close();
            throw new AssertionError("the command did not end; it printed: " + out + err, e);
        }
        return this;
    }

    public void awaitOut(String text) {
        awaitIn(out, text);
    }

    public void awaitErr(String text) {
        awaitIn(err, text);
    }

    private void awaitIn(StringWriter stream, String text) {
        await().pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofSeconds(60))
                .untilAsserted(
                        () -> assertThat(stream.toString()).as("after: %s", err).contains(text));
    }

    public String out() {
        return out.toString();
    }

    public String err() {
        return err.toString();
    }

    @Override
    public void close() {
        thread.interrupt();
        Uninterruptibles.joinUninterruptibly(thread, Duration.ofSeconds(30));
    }
}
