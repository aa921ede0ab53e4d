package dev.roost.app.device;

import picocli.CommandLine.Command;

/** {@code roost kit}. */
@Command(name = "kit")
public final class KitCommand {}
