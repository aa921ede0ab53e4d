package dev.roost.broker.plain;

/** A topic's allowance of publications: so many a second, and a burst of two seconds' worth. */
final class PublishRate {
    private final double perMillisecond;
    private final double burst;
    private double allowance;
    private long updatedAt;

    PublishRate(int perSecond) {
        perMillisecond = perSecond / 1000.0;
        burst = 2.0 * perSecond;
        allowance = burst;
    }

    synchronized boolean tryTake(long now) {
        allowance = Math.min(burst, allowance + Math.max(0, now - updatedAt) * perMillisecond);
        updatedAt = now;
        if (allowance < 1) {
            return false;
        }
        allowance--;
        return true;
    }

    synchronized void giveBack() {
        allowance = Math.min(burst, allowance + 1);
    }
}
