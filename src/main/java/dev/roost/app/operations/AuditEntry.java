package dev.roost.app.operations;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that a token did, or tried.
 *
 * @param status the HTTP status, or {@link #UNANSWERED}
 */
public record AuditEntry(
        long id,
        Instant at,
        String token,
        Role role,
        String action,
        @Nullable String subject,
        int status) {
    public static final int UNANSWERED = 0;

    public AuditEntry endedWith(int finalStatus, @Nullable String finalSubject) {
        return new AuditEntry(id, at, token, role, action, finalSubject, finalStatus);
    }
}
