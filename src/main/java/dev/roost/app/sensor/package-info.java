/** {@code roost sensor}: a sensor in software, which keeps the protocol's duties as firmware must. */
@NullMarked
package dev.roost.app.sensor;

import org.jspecify.annotations.NullMarked;
