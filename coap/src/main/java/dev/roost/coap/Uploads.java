package dev.roost.coap;

import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ConcurrentMap;
import java.util.stream.Stream;
import org.eclipse.californium.core.coap.BlockOption;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Request;

/**
 * Joins the blocks of request bodies (RFC 7959). Californium's own layer is bounded by transfers rather than bytes,
 * reserves the largest body for each, and words its refusals in its own way.
 */
final class Uploads {
    private static final long BYTES = 32 << 20;

    /** Of each kind. A host has its transfers on one shelf, so that it can push out only a share of the others'. */
    private static final int SHELVES = 8;

    /** Apart, so that no number of forged addresses can push out a working sensor's upload. */
    private final List<ConcurrentMap<TransferKey, Partial>> trustedShelves = shelves();

    private final List<ConcurrentMap<TransferKey, Partial>> otherShelves = shelves();
    private final PeerHash hash = new PeerHash();

    private record Partial(int contentFormat, byte[] body) {}

    private static List<ConcurrentMap<TransferKey, Partial>> shelves() {
        return Stream.generate(() -> Memory.<TransferKey, Partial>of(
                        BYTES / 2 / SHELVES, (key, partial) -> TransferKey.BYTES + partial.body.length))
                .limit(SHELVES)
                .toList();
    }

    /** Gives the call its whole body and returns true, or answers the block and returns false. */
    boolean complete(Call call, Request request) throws Refusal {
        BlockOption block = request.getOptions().getBlock1();
        if (block == null) {
            requireWithinLimit(call, request);
            return true;
        }

        TransferKey key = TransferKey.ofUpload(request, call.channel());
        int shelf = Math.floorMod(hash.ofHost(call.peer()), SHELVES);
        // A sender's standing may change between two blocks.
        Partial before = trustedShelves.get(shelf).remove(key);
        if (before == null) {
            before = otherShelves.get(shelf).remove(key);
        }
        int offset = block.getOffset();
        if (offset == 0) {
            before = new Partial(call.contentFormat(), new byte[0]);
        }
        if (before == null || offset > before.body.length || before.contentFormat != call.contentFormat()) {
            call.respond(Answer.error(
                    ResponseCode.REQUEST_ENTITY_INCOMPLETE,
                    "incomplete",
                    "block " + block.getNum() + " does not follow the blocks before it; start again"));
            return false;
        }
        byte[] part = request.getPayload();
        byte[] body = Arrays.copyOf(before.body, offset + part.length);
        System.arraycopy(part, 0, body, offset, part.length);
        call.setPayload(body);
        requireWithinLimit(call, request);
        ConcurrentMap<TransferKey, Partial> partials = (call.isTrusted() ? trustedShelves : otherShelves).get(shelf);
        if (!block.isM()) {
            if (offset > 0 && Dispatcher.isRead(request)) {
                // No answer to a read is remembered, so a copy of its last block must be joined again.
                partials.put(key, before);
            }
            return true;
        }
        if (part.length != block.getSize()) {
            throw new Refusal(
                    Reason.MALFORMED, "every block but the last has " + block.getSize() + " bytes, not " + part.length);
        }
        partials.put(key, new Partial(before.contentFormat, body));
        call.respond(Answer.of(ResponseCode.CONTINUE));
        return false;
    }

    private static void requireWithinLimit(Call call, Request request) throws Refusal {
        long announced = request.getOptions().hasSize1()
                ? Integer.toUnsignedLong(request.getOptions().getSize1())
                : 0;
        if (Math.max(announced, call.payload().length) > call.bodyLimit()) {
            throw new Refusal(Reason.TOO_LARGE, "the limit here is " + call.bodyLimit() + " bytes");
        }
    }
}
