package dev.roost.bench;

import picocli.CommandLine.Option;

/** How large the benchmarks are. */
final class Sizes {
    @Option(names = "--devices", description = "Devices that send readings.")
    int devices = 10_000;

    @Option(names = "--rounds", description = "Measured rounds, after those that warm up.")
    int rounds = 7;

    @Option(names = "--readings", description = "Readings in each round.")
    int readings = 100_000;

    @Option(names = "--heap", description = "The gateway's heap with that many devices.")
    String heap = "256m";

    @Option(names = "--fleet", description = "Devices in the large fleet.")
    int fleet = 1_000_000;

    @Option(names = "--fleet-heap", description = "The gateway's heap with the large fleet.")
    String fleetHeap = "900m";

    @Option(names = "--soak-minutes", description = "How long the soak lasts.")
    int soakMinutes = 10;
}
