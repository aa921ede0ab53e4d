/** The tables of the channels, and of the keys that a cluster shares. */
@NullMarked
package dev.roost.channel.sql;

import org.jspecify.annotations.NullMarked;
