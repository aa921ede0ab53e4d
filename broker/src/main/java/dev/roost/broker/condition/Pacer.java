package dev.roost.broker.condition;

/** Decides when one observer is notified. Times are in milliseconds. Not safe for several threads. */
public final class Pacer {
    private final Conditions conditions;
    private Sample reported;
    private Sample current;
    private long reportedAt;
    private boolean news;

    /** Starts from the value in the first answer. */
    public Pacer(Conditions conditions, Sample first, long now) {
        this.conditions = conditions;
        reported = first;
        current = first;
        reportedAt = now;
    }

    /** Takes a new value. One that is held back by c.pmin counts only if it is still news when its time comes. */
    public void take(Sample sample) {
        news = (news && sample.equals(current)) || conditions.isNews(reported, current, sample);
        current = sample;
    }

    public boolean isDue(long now) {
        // Absolute, so that a clock that was set back does not silence the observer.
        long elapsed = Math.abs(now - reportedAt);
        return news
                ? elapsed >= conditions.minPeriod().toMillis()
                : conditions
                        .maxPeriod()
                        .filter(period -> elapsed >= period.toMillis())
                        .isPresent();
    }

    public void markReported(long now) {
        reported = current;
        reportedAt = now;
        news = false;
    }
}
