package dev.roost.app.verify;

import dev.roost.app.cli.Terminal;
import dev.roost.verifier.Refusal;
import java.io.PrintWriter;

/** Prints the steps of an examination, each with its verdict. */
final class Report {
    private final PrintWriter out;
    private String step = "";

    Report(PrintWriter out) {
        this.out = out;
    }

    void begin(String step) {
        this.step = step;
    }

    void pass(String finding) {
        line("ok", step, finding);
    }

    void fail(Refusal refusal) {
        line("FAIL", step, refusal.getMessage());
    }

    void detail(String label, String text) {
        line("", label, text);
    }

    private void line(String verdict, String label, String text) {
        out.printf("%-5s%-10s %s%n", verdict, label, Terminal.plain(text));
        out.flush();
    }
}
