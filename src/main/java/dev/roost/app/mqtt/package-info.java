/** Copies the feed to an MQTT server. */
@NullMarked
package dev.roost.app.mqtt;

import org.jspecify.annotations.NullMarked;
