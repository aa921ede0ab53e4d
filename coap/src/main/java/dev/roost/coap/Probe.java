package dev.roost.coap;

import com.google.common.primitives.Longs;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.californium.core.coap.Message;

/**
 * Finds out whether one peer receives. Every CoAP client answers a ping with a Reset that repeats its message ID, and
 * two random IDs in a row are 32 bits that a sender who cannot see them must guess. An Echo value serves as well.
 */
final class Probe {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int PINGS = 2;
    private static final int MOST_WAITING = 64;

    final byte[] echo = Longs.toByteArray(RANDOM.nextLong());
    private final List<Runnable> waiting = new ArrayList<>(1);
    private int messageId;
    private int answered;

    /** What a Reset means. */
    enum Step {
        NOTHING,
        PING_AGAIN,
        PROVEN
    }

    Probe() {
        messageId = newMessageId();
    }

    private static int newMessageId() {
        return RANDOM.nextInt(Message.MAX_MID + 1);
    }

    synchronized byte[] ping() {
        return new byte[] {0x40, 0, (byte) (messageId >> Byte.SIZE), (byte) messageId};
    }

    /** A wrong guess undoes the right one before it. */
    synchronized Step reset(int id) {
        boolean right = id == messageId;
        if (!right && answered == 0) {
            return Step.NOTHING;
        }
        answered = right ? answered + 1 : 0;
        messageId = newMessageId();
        return answered >= PINGS ? Step.PROVEN : Step.PING_AGAIN;
    }

    synchronized boolean isHalfway() {
        return answered == 1;
    }

    /** Returns false if this peer has too many waiting. */
    synchronized boolean hold(Runnable action) {
        return waiting.size() < MOST_WAITING && waiting.add(action);
    }

    /** Returns whether the action was still waiting. */
    synchronized boolean withdraw(Runnable action) {
        return waiting.remove(action);
    }

    synchronized List<Runnable> release() {
        List<Runnable> released = List.copyOf(waiting);
        waiting.clear();
        return released;
    }
}
