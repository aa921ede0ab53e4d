package dev.roost.coap;

import dev.roost.verifier.internal.Channel;
import dev.roost.verifier.internal.Sha256;
import java.util.Arrays;
import java.util.Optional;
import java.util.concurrent.ConcurrentMap;
import org.eclipse.californium.core.coap.BlockOption;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.OptionNumberRegistry;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.option.StandardOptionRegistry;

/**
 * Cuts large answers into blocks (RFC 7959). A transfer goes on with the version that it began with; if that has been
 * forgotten, the ETag, which is a hash of the body, shows whether the new one differs.
 */
final class Downloads {
    private static final long BYTES = 32 << 20;
    private static final int LARGEST_SZX = 6;
    private static final int ETAG_BYTES = 8;

    private final ConcurrentMap<TransferKey, Answer> begun =
            Memory.of(BYTES, (key, answer) -> TransferKey.BYTES + answer.payload().length);

    static boolean isFollowUp(Request request) {
        return request.getOptions().hasBlock2()
                && request.getOptions().getBlock2().getNum() > 0;
    }

    /** The next block of a transfer that is still remembered. */
    Optional<Answer> resume(Request request, Optional<Channel> channel) {
        return Optional.ofNullable(begun.get(TransferKey.ofDownload(request, channel)))
                .map(whole -> block(whole, request.getOptions().getBlock2()));
    }

    Answer slice(Request request, Optional<Channel> channel, Answer answer) {
        BlockOption wanted = request.getOptions().getBlock2();
        if (wanted == null && answer.payload().length <= BlockOption.szx2Size(LARGEST_SZX)) {
            return answer;
        }
        if (!answer.isSuccess() || (answer.payload().length == 0 && !isFollowUp(request))) {
            return answer;
        }
        byte[] etag = Arrays.copyOf(Sha256.truncated(answer.payload()), ETAG_BYTES);
        Answer whole = answer.with(StandardOptionRegistry.ETAG.create(etag));
        begun.put(TransferKey.ofDownload(request, channel), whole);
        return block(whole, wanted == null ? new BlockOption(LARGEST_SZX, false, 0) : wanted);
    }

    private static Answer block(Answer whole, BlockOption wanted) {
        byte[] body = whole.payload();
        int start = wanted.getOffset();
        if (start >= body.length) {
            return Answer.error(
                    ResponseCode.BAD_OPTION,
                    "bad-option",
                    "there is no block " + wanted.getNum() + " in " + body.length + " bytes");
        }
        int end = Math.min(body.length, start + wanted.getSize());
        Answer block = whole.withPayload(Arrays.copyOfRange(body, start, end))
                .with(new BlockOption(wanted.getSzx(), end < body.length, wanted.getNum())
                        .toOption(OptionNumberRegistry.BLOCK2));
        return start == 0 ? block.with(StandardOptionRegistry.SIZE2.create(body.length)) : block;
    }
}
