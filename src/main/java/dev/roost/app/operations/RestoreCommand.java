package dev.roost.app.operations;

import picocli.CommandLine.Command;

/** {@code roost restore}. */
@Command(name = "restore")
public final class RestoreCommand {}
