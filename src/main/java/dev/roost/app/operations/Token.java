package dev.roost.app.operations;

import com.google.common.hash.HashCode;
import java.time.Instant;

/** What the gateway knows of a token, which is never its secret. */
public record Token(String name, Role role, HashCode hash, Instant createdAt) {}
