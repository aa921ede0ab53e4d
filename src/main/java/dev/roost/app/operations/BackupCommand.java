package dev.roost.app.operations;

import picocli.CommandLine.Command;

/** {@code roost backup}. */
@Command(name = "backup")
public final class BackupCommand {}
