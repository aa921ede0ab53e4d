package dev.roost.app.radio;

import picocli.CommandLine.Command;

/** {@code roost radio}. */
@Command(
        name = "radio",
        description = "Simulate a node's IEEE 802.15.4 link, or issue identity-based keys.",
        subcommands = {NodeCommand.class, AuthorityCommand.class})
public final class RadioCommand {}
