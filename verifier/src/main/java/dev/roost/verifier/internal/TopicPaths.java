package dev.roost.verifier.internal;

import dev.roost.verifier.Identity;
import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Pattern;

/** The paths that a device may register, and the topics that they become. */
public final class TopicPaths {
    public static final String PREFIX = "/ps/data/";
    public static final String RULE =
            "at most 48 characters, in 1 to 4 segments of A-Za-z0-9._- that start with a letter or digit";

    private static final int MAX_LENGTH = 48;
    private static final Pattern PATH = Pattern.compile("(?:/[A-Za-z0-9][A-Za-z0-9._-]*+){1,4}");

    private TopicPaths() {}

    public static boolean isValid(String path) {
        return path.length() <= MAX_LENGTH && PATH.matcher(path).matches();
    }

    public static String target(Identity identity, String path) {
        return PREFIX + identity + path;
    }

    /** The identity in a path segment, which on the wire has just one spelling. */
    public static Optional<Identity> identity(String segment) {
        if (segment.length() != 32
                || !segment.chars().allMatch(c -> (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f'))) {
            return Optional.empty();
        }
        return Optional.of(Identity.fromBytes(HexFormat.of().parseHex(segment)));
    }
}
