package dev.roost.directory;

/** How long a registration is listed. Times are milliseconds since 1970. */
public final class Lease {
    private final long seconds;
    private volatile long refreshedAt;

    public Lease(long seconds, long refreshedAt) {
        this.seconds = seconds;
        this.refreshedAt = refreshedAt;
    }

    public long seconds() {
        return seconds;
    }

    public long refreshedAt() {
        return refreshedAt;
    }

    public long expiresAt() {
        return refreshedAt + seconds * 1000;
    }

    public boolean hasExpired(long now) {
        return now >= expiresAt();
    }

    /** Starts the lifetime again. */
    public void refresh(long now) {
        refreshedAt = now;
    }
}
