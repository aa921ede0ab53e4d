package dev.roost.registry;

/**
 * Who may register without an operator's word.
 *
 * @param openUpTo strangers are admitted while the gateway knows fewer devices than this
 */
public record Enrollment(int openUpTo) {
    public static final Enrollment ALLOWLIST = new Enrollment(0);
}
