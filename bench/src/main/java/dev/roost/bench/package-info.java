/** Benchmarks against real gateway processes on loopback. Each compares figures from one run. */
@NullMarked
package dev.roost.bench;

import org.jspecify.annotations.NullMarked;
