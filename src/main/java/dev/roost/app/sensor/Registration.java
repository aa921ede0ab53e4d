package dev.roost.app.sensor;

import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.PublicPoint;
import java.time.Duration;

/** A registration that the gateway has accepted, and how far its answer can be believed. */
public sealed interface Registration {
    long sequence();

    boolean commandsWait();

    /**
     * The trusted gateway signed the answer.
     *
     * @param clockOffset what to add to the sensor's clock to get the gateway's time
     */
    record Paired(long sequence, boolean commandsWait, PublicPoint gatewayKey, String handle, Duration clockOffset)
            implements Registration {
        public Identity gateway() {
            return gatewayKey.identity(new byte[0]);
        }
    }

    /** Nothing in the answer is used, so readings take the long path and the sensor's own time. */
    record Unverified(long sequence, String cause) implements Registration {
        @Override
        public boolean commandsWait() {
            return false;
        }
    }
}
