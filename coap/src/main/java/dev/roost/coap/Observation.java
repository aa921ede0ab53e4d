package dev.roost.coap;

import dev.roost.verifier.Identity;
import dev.roost.verifier.Refusal;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Optional;
import org.eclipse.californium.core.coap.CoAP;
import org.eclipse.californium.core.coap.MessageObserverAdapter;
import org.eclipse.californium.core.coap.Response;
import org.eclipse.californium.core.observe.ObserveRelation;
import org.jspecify.annotations.Nullable;

/** One client's subscription (RFC 7641). Any thread may send through it, and none is ever made to wait. */
public final class Observation {
    /** After this many seconds without news, a client subscribes again, and so outlives a restart. */
    public static final int MAX_AGE_SECONDS = 60;

    /** A client that falls further behind misses the oldest. */
    private static final int BACKLOG = 32;

    /** Sparse notifications are all confirmable; a burst is so only now and then, so that it need not wait. */
    private static final Duration CONFIRM_AFTER = Duration.ofSeconds(10);

    private static final int CONFIRM_EVERY = 100;

    private final Call call;
    private final Observations table;
    private final ArrayDeque<Answer> backlog = new ArrayDeque<>(2);
    private Runnable onEnd = () -> {};
    private Runnable resend = () -> {};
    private volatile Duration checkInterval = Duration.ofHours(1);
    private volatile int confirmEvery = CONFIRM_EVERY;
    private boolean draining;
    private boolean closing;
    private boolean ended;

    private volatile long confirmedAt;
    private int unconfirmed;
    private long number;

    Observation(Call call, Observations table) {
        this.call = call;
        this.table = table;
        confirmedAt = table.millis();
    }

    /** Sends the first answer or a notification. One that is not a success is the last. */
    public void send(Answer answer) {
        Answer block = call.fit(answer);
        synchronized (this) {
            if (closing || ended) {
                return;
            }
            closing = !block.isSuccess();
            if (backlog.size() == BACKLOG) {
                backlog.remove();
            }
            backlog.add(block);
            if (draining) {
                return;
            }
            draining = true;
        }
        table.protocol().runLater(() -> call.exchange().execute(this::drain));
    }

    /** Sets what runs, once, when the client leaves, vanishes or has had its last answer. */
    public void onEnd(Runnable action) {
        synchronized (this) {
            if (!ended) {
                onEnd = action;
                return;
            }
        }
        action.run();
    }

    /** Sets how to send the current state again, to learn whether a client that hears nothing is still there. */
    public synchronized void onCheck(Runnable sendCurrentState) {
        resend = sendCurrentState;
    }

    /** Sets the longest time between two confirmable notifications; an hour by default. */
    public void checkEvery(Duration interval) {
        checkInterval = interval;
    }

    /** Makes every notification confirmable. */
    public void confirmAll() {
        confirmEvery = 1;
    }

    void review(Identity peer, Gate gate) {
        try {
            if (call.peerIdentity().equals(Optional.of(peer))) {
                gate.check(call.peerIdentity(), call.readsData());
            }
        } catch (Refusal refusal) {
            send(Answer.refusing(refusal));
        }
    }

    void checkIfDue(long now) {
        // Absolute, so that a clock that was set back does not put the check off.
        if (Math.abs(now - confirmedAt) >= checkInterval.toMillis()) {
            Runnable action;
            synchronized (this) {
                action = resend;
            }
            action.run();
        }
    }

    private void drain() {
        ObserveRelation relation = call.exchange().getRelation();
        for (Answer next = poll(); next != null; next = poll()) {
            if (!relation.isCanceled()) {
                transmit(next, relation);
            }
        }
        if (relation.isCanceled()) {
            end();
        }
    }

    private synchronized @Nullable Answer poll() {
        draining = !backlog.isEmpty();
        return backlog.poll();
    }

    private void transmit(Answer answer, ObserveRelation relation) {
        Response response = answer.toResponse();
        boolean first = !relation.isEstablished();
        if (answer.isSuccess()) {
            response.getOptions().setObserve(nextNumber());
            if (!response.getOptions().hasMaxAge()) {
                response.getOptions().setMaxAge(MAX_AGE_SECONDS);
            }
            if (!first) {
                response.setType(nextType());
            }
        } else if (!first) {
            response.setType(CoAP.Type.CON);
            table.sendsLast(call);
        }
        // Also for a non-confirmable one, which Californium may send in place of a confirmable one.
        call.transmit(response, new MessageObserverAdapter() {
            @Override
            public void onTimeout() {
                table.wentUnanswered(call);
            }
        });
        if (first && !answer.isSuccess()) {
            // Californium would keep a relation that never began.
            relation.onSend(response);
        }
    }

    private CoAP.Type nextType() {
        long now = table.millis();
        long patience = Math.min(CONFIRM_AFTER.toMillis(), checkInterval.toMillis());
        if (++unconfirmed < confirmEvery && Math.abs(now - confirmedAt) < patience) {
            return CoAP.Type.NON;
        }
        unconfirmed = 0;
        confirmedAt = now;
        return CoAP.Type.CON;
    }

    /** Follows the clock, so that the numbers also rise across a renewal or a restart (RFC 7641, section 4.4). */
    private int nextNumber() {
        number = Math.max(number + 1, table.steadyMillis() * 16);
        return (int) (number & 0xff_ffff);
    }

    void end() {
        Runnable action;
        synchronized (this) {
            if (ended) {
                return;
            }
            ended = true;
            action = onEnd;
        }
        table.forget(this, call);
        action.run();
    }
}
