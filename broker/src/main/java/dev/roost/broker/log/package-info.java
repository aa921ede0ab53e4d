/** The log of readings: how a reading and its counter reach the disk together. */
@NullMarked
package dev.roost.broker.log;

import org.jspecify.annotations.NullMarked;
