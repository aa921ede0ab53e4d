package dev.roost.coap;

import dev.roost.verifier.internal.Channel;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Option;
import org.eclipse.californium.core.coap.OptionSet;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.option.StandardOptionRegistry;

/** What the blocks of one transfer have in common (RFC 7959, and RFC 9175's Request-Tag). Tokens may differ. */
record TransferKey(
        InetSocketAddress peer,
        Optional<Channel> channel,
        Code method,
        List<String> path,
        List<String> query,
        int accept,
        List<Option> tags) {
    private static final int OVERHEAD_BYTES = 512;
    private static final int OPTION_OVERHEAD_BYTES = 64;

    static TransferKey ofUpload(Request request, Optional<Channel> channel) {
        return of(request, channel, request.getOptions().getOthers(StandardOptionRegistry.REQUEST_TAG));
    }

    /** Without the tag, which some clients add only from the second block on. */
    static TransferKey ofDownload(Request request, Optional<Channel> channel) {
        return of(request, channel, List.of());
    }

    private static TransferKey of(Request request, Optional<Channel> channel, List<Option> tags) {
        OptionSet options = request.getOptions();
        return new TransferKey(
                request.getSourceContext().getPeerAddress(),
                channel,
                request.getCode(),
                List.copyOf(options.getUriPath()),
                List.copyOf(options.getUriQuery()),
                options.getAccept(),
                List.copyOf(tags));
    }

    /** About how much memory the key holds. */
    int weight() {
        return OVERHEAD_BYTES
                + tags.size() * OPTION_OVERHEAD_BYTES
                + Stream.concat(path.stream(), query.stream())
                        .mapToInt(text -> OPTION_OVERHEAD_BYTES + 2 * text.length())
                        .sum();
    }
}
