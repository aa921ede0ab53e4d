/** {@code roost demo}: a real gateway, sensors and a subscriber on one machine. */
@NullMarked
package dev.roost.app.demo;

import org.jspecify.annotations.NullMarked;
