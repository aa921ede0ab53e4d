/** The first hop over IEEE 802.15.4, as docs/radio.md describes it. */
@NullMarked
package dev.roost.radio;

import org.jspecify.annotations.NullMarked;
