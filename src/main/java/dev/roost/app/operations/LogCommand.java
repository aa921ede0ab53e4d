package dev.roost.app.operations;

import picocli.CommandLine.Command;

/** {@code roost log}. */
@Command(name = "log")
public final class LogCommand {}
