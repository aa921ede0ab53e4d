package dev.roost.coap;

import com.google.common.hash.HashCode;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.roost.verifier.internal.Channel;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Optional;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.Option;
import org.eclipse.californium.core.coap.OptionSet;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.option.StandardOptionRegistry;

/**
 * What the blocks of one transfer have in common (RFC 7959, and RFC 9175's Request-Tag). Tokens may differ.
 *
 * @param options a hash of the path, query and tags, so that a sender cannot make its key heavy
 */
record TransferKey(InetSocketAddress peer, Optional<Channel> channel, Code method, int accept, HashCode options) {
    /** About how much memory a key and its entry hold. */
    static final int BYTES = 512;

    static TransferKey ofUpload(Request request, Optional<Channel> channel) {
        return of(request, channel, request.getOptions().getOthers(StandardOptionRegistry.REQUEST_TAG));
    }

    /** Without the tag, which some clients add only from the second block on. */
    static TransferKey ofDownload(Request request, Optional<Channel> channel) {
        return of(request, channel, List.of());
    }

    private static TransferKey of(Request request, Optional<Channel> channel, List<Option> tags) {
        OptionSet options = request.getOptions();
        Hasher hasher = Hashing.sha256().newHasher();
        for (List<String> texts : List.of(options.getUriPath(), options.getUriQuery())) {
            hasher.putInt(texts.size());
            texts.forEach(text -> hasher.putInt(text.length()).putUnencodedChars(text));
        }
        tags.forEach(tag -> hasher.putInt(tag.getLength()).putBytes(tag.getValue()));
        return new TransferKey(
                request.getSourceContext().getPeerAddress(),
                channel,
                request.getCode(),
                options.getAccept(),
                hasher.hash());
    }
}
