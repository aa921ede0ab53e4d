package dev.roost.app.sensor;

import dev.roost.verifier.Identity;
import java.time.Duration;

/** A registration that the gateway has accepted, and how far its answer can be believed. */
public sealed interface Registration {
    long sequence();

    /**
     * The trusted gateway signed the answer.
     *
     * @param clockOffset what to add to the sensor's clock to get the gateway's time
     */
    record Paired(long sequence, Identity gateway, String handle, Duration clockOffset) implements Registration {}

    /** Nothing in the answer is used, so readings take the long path and the sensor's own time. */
    record Unverified(long sequence, String cause) implements Registration {}
}
