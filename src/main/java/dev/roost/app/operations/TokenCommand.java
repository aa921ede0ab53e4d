package dev.roost.app.operations;

import picocli.CommandLine.Command;

/** {@code roost token}. */
@Command(name = "token")
public final class TokenCommand {}
