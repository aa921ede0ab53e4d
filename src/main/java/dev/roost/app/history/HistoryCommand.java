package dev.roost.app.history;

import picocli.CommandLine.Command;

/** {@code roost history}. */
@Command(name = "history")
public final class HistoryCommand {}
