/** {@code roost device}: an operator's commands, over the REST API. */
@NullMarked
package dev.roost.app.device;

import org.jspecify.annotations.NullMarked;
