package dev.roost.registry;

import dev.roost.verifier.Identity;
import org.jspecify.annotations.Nullable;

/**
 * A program that the operator admits to the authenticated channels.
 *
 * @param mayRead whether it may read and look up where that is closed to others
 * @param mayOwn whether it may make plain registrations and topics, which then only it can change
 */
public record Application(Identity identity, @Nullable String name, boolean mayRead, boolean mayOwn) {}
