/** The bytes on the air: ZEP, MAC frames and their security, and 6LoWPAN. */
@NullMarked
package dev.roost.radio.frame;

import org.jspecify.annotations.NullMarked;
