/** All devices' readings in the order stored, from a position that a consumer keeps. */
@NullMarked
package dev.roost.broker.feed;

import org.jspecify.annotations.NullMarked;
