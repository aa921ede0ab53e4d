package dev.roost.app.command;

import picocli.CommandLine.Command;

/** {@code roost command}. */
@Command(name = "command")
public final class CommandCommand {}
