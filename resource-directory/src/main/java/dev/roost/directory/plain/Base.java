package dev.roost.directory.plain;

import com.google.common.base.CharMatcher;
import com.google.common.net.InetAddresses;
import dev.roost.directory.link.DotSegments;
import dev.roost.directory.link.LinkParser;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.internal.Quote;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The URI against which a registration's links are resolved.
 *
 * @param localLink for a link-local address, the only network interface on which it means something
 */
public record Base(String uri, Kind kind, @Nullable String localLink) {
    /** Where a base came from. */
    public enum Kind {
        GIVEN,
        /** The sender's address, which each update takes anew. */
        SOURCE,
        /** The sender's address in a simple registration, which ends with its lifetime. */
        SIMPLE
    }

    static Base of(String text, Kind kind, Sender sender) throws Refusal {
        URI uri = parse(text, "base");
        if (!uri.isAbsolute()
                || uri.getRawAuthority() == null
                || uri.getRawQuery() != null
                || uri.getRawFragment() != null) {
            throw new Refusal(Reason.MALFORMED, "base is a URI with a scheme and a host, and no query or fragment");
        }
        Fence.checkAddress(uri);
        String host = Objects.requireNonNullElse(uri.getHost(), "");
        if (host.startsWith("[") && host.contains("%")) {
            throw new Refusal(Reason.MALFORMED, "base cannot have a zone identifier");
        }
        boolean linkLocal = InetAddresses.isUriInetAddress(host) && isLinkLocal(InetAddresses.forUriString(host));
        return new Base(text, kind, linkLocal ? sender.link() : null);
    }

    /** Refuses what Limited Link Format (RFC 9176, appendix C) leaves out, and what is a sensor's. */
    static void checkReference(String reference, String what) throws Refusal {
        URI uri = parse(reference, what);
        if (!uri.isAbsolute() && !(reference.startsWith("/") && !reference.startsWith("//"))) {
            throw new Refusal(
                    Reason.MALFORMED,
                    what + " " + Quote.of(reference) + " starts with neither a scheme nor a single /");
        }
        Fence.checkAddress(uri);
    }

    /** Resolves a reference that {@link #checkReference} has passed, or an empty one. */
    String resolve(String reference) {
        if (reference.isEmpty()) {
            return uri;
        }
        if (!reference.startsWith("/")) {
            return reference;
        }
        int path = uri.indexOf('/', uri.indexOf("://") + "://".length());
        String origin = path < 0 ? uri : uri.substring(0, path);
        return origin + (reference.contains("/.") ? withoutDotSegments(reference) : reference);
    }

    private static String withoutDotSegments(String reference) {
        int end = CharMatcher.anyOf("?#").indexIn(reference + "?");
        return DotSegments.removeFrom(reference.substring(0, end)) + reference.substring(end);
    }

    private static boolean isLinkLocal(InetAddress address) {
        return address.isLinkLocalAddress() || address.isMCLinkLocal();
    }

    private static URI parse(String text, String what) throws Refusal {
        try {
            if (LinkParser.isUriText(text)) {
                return new URI(text);
            }
        } catch (URISyntaxException e) {
            throw new Refusal(Reason.MALFORMED, what + " " + Quote.of(text) + " is not a URI: " + e.getReason());
        }
        throw new Refusal(Reason.MALFORMED, what + " " + Quote.of(text) + " has a character that no URI has");
    }
}
