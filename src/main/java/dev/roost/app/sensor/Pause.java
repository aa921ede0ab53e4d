package dev.roost.app.sensor;

import java.time.Duration;

/** Waiting, apart from the clock, so that a test need not. */
@FunctionalInterface
public interface Pause {
    Pause SLEEP = time -> Thread.sleep(Math.max(0, time.toMillis()));

    void take(Duration time) throws InterruptedException;
}
