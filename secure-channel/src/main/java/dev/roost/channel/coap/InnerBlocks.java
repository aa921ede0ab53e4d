package dev.roost.channel.coap;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.Fault;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Arrays;
import org.eclipse.californium.core.coap.BlockOption;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.coap.option.StandardOptionRegistry;

/**
 * A client's block-wise transfers (RFC 7959), with each block protected by itself. Run one at a time for a context.
 *
 * @param blockBytes a power of two from 16 to 1,024
 * @param maxBodyBytes the largest response to join
 */
public record InnerBlocks(OscoreClient client, Transport transport, int blockBytes, int maxBodyBytes) {
    private static final SecureRandom RANDOM = new SecureRandom();

    /** Sends a request of any size, and returns the whole response. */
    public OscoreClient.Answered send(Request request) throws ChannelFailure, IOException, InterruptedException {
        if (request.getPayloadSize() <= blockBytes) {
            OscoreClient.Answered first = client.send(request, transport);
            return new OscoreClient.Answered(complete(request, first.response()), first.exchange());
        }
        // The tag keeps a held-back block of an earlier upload out of this one (RFC 9175, section 3).
        byte[] tag = new byte[4];
        RANDOM.nextBytes(tag);
        Request tagged = OscoreClient.copyOf(request, request.getPayload());
        tagged.getOptions().addOption(StandardOptionRegistry.REQUEST_TAG.create(tag));
        OscoreClient.Answered last = upload(tagged);
        return new OscoreClient.Answered(complete(tagged, last.response()), last.exchange());
    }

    /** Fetches the rest of a response or notification that is only a first block. */
    public Response complete(Request request, Response first) throws ChannelFailure, IOException, InterruptedException {
        if (!first.getOptions().hasBlock2()) {
            return first;
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        for (Response part = first; part.isSuccess(); ) {
            BlockOption block = part.getOptions().getBlock2();
            if (block == null
                    || block.getOffset() != body.size()
                    || (block.isM() && part.getPayloadSize() != block.getSize())
                    || !sameVersion(first, part)) {
                throw new IOException("the blocks of the response do not belong together");
            }
            body.writeBytes(part.getPayload());
            if (body.size() > maxBodyBytes) {
                throw new ChannelFailure(Fault.TOO_LARGE, "the response has more than " + maxBodyBytes + " bytes");
            }
            if (!block.isM()) {
                first.getOptions().removeBlock2();
                first.setPayload(body.toByteArray());
                return first;
            }
            Request next = OscoreClient.copyOf(request, new byte[0]);
            next.getOptions().removeObserve().setBlock2(block.getSzx(), false, block.getNum() + 1);
            part = client.send(next, transport).response();
            if (!part.isSuccess()) {
                return part;
            }
        }
        return first;
    }

    private OscoreClient.Answered upload(Request request) throws ChannelFailure, IOException, InterruptedException {
        byte[] body = request.getPayload();
        int size = blockBytes;
        int offset = 0;
        while (true) {
            int end = Math.min(body.length, offset + size);
            Request part = OscoreClient.copyOf(request, Arrays.copyOfRange(body, offset, end));
            part.getOptions().setBlock1(BlockOption.size2Szx(size), end < body.length, offset / size);
            OscoreClient.Answered answered = client.send(part, transport);
            BlockOption taken = answered.response().getOptions().getBlock1();
            if (end == body.length || taken == null || !answered.response().isSuccess()) {
                return answered;
            }
            size = Math.min(size, taken.getSize());
            offset = end;
        }
    }

    private static boolean sameVersion(Response one, Response other) {
        return Arrays.deepEquals(
                one.getOptions().getETags().toArray(),
                other.getOptions().getETags().toArray());
    }
}
