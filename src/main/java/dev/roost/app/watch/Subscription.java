package dev.roost.app.watch;

import com.google.common.collect.Comparators;
import dev.roost.app.client.Notices;
import dev.roost.app.client.Reply;
import dev.roost.verifier.Topic;
import dev.roost.verifier.internal.ContentFormat;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.CoAP.ResponseCode;
import org.eclipse.californium.core.coap.Request;
import org.eclipse.californium.core.observe.NotificationOrder;
import org.jspecify.annotations.Nullable;

/** Keeps one topic observed, in whichever envelope its sensor uses. */
final class Subscription {
    private static final int[] FORMATS = {ContentFormat.COSE_SIGN1, ContentFormat.TEXT, ContentFormat.JSON};
    private static final Duration SHORTEST_RENEWAL = Duration.ofSeconds(1);

    private final Watcher.Context context;
    private final String target;
    private final TopicJudge judge;
    private final Notices notices;

    private boolean listed = true;
    private boolean observing;
    private int format;
    private int formatsRefused;
    private Instant due = Instant.MIN;
    private @Nullable NotificationOrder order;
    private boolean overtaken;
    private @Nullable Request request;
    private @Nullable CompletableFuture<Reply> reply;

    Subscription(Watcher.Context context, Topic topic, BooleanSupplier onlyTopic) {
        this.context = context;
        target = topic.target();
        judge = new TopicJudge(context, topic, onlyTopic);
        notices = new Notices(context.listener()::notice);
    }

    /** An expired registration leaves the directory but its topics go on, so a working subscription is kept. */
    void setListed(boolean listed) {
        this.listed = listed;
    }

    void advance() {
        if (reply != null && reply.isDone()) {
            Reply ended = reply.join();
            reply = null;
            answered(ended);
        }
        if (reply == null && (listed || observing) && !context.clock().instant().isBefore(due)) {
            Request renewal = context.connection()
                    .request(Code.GET, target, context.conditions().query());
            renewal.setObserve().getOptions().setAccept(FORMATS[format]);
            // With the same token, the gateway replaces the observation and does not add one.
            if (request != null && request.getToken() != null) {
                renewal.setToken(request.getToken());
            }
            request = renewal;
            overtaken = false;
            reply = context.connection().read(renewal);
        }
    }

    private void answered(Reply ended) {
        if (!(ended instanceof Reply.Answer answer)) {
            due = context.soon();
        } else if (answer.response().isSuccess()) {
            observing = true;
            formatsRefused = 0;
            Duration halfLife = Comparators.max(answer.maxAge().dividedBy(2), SHORTEST_RENEWAL);
            due = Comparators.min(context.later(), context.clock().instant().plus(halfLife));
            if (answer.response().isNotification()) {
                notices.clear();
            } else {
                notices.say("The gateway takes no subscription to " + target + "; asking at each refresh.");
            }
            // A gateway that has restarted numbers its notifications anew.
            order = orderOf(answer);
            judge.renewalAnswer(answer.response(), overtaken);
        } else {
            ended(answer);
        }
    }

    void notified(Reply.Answer answer) {
        if (answer.response().isSuccess()) {
            overtaken = true;
            boolean late = order != null && !order.isNew(answer.response());
            if (!late) {
                order = orderOf(answer);
            }
            judge.notification(answer.response(), late);
        } else {
            ended(answer);
        }
    }

    private static @Nullable NotificationOrder orderOf(Reply.Answer answer) {
        Integer observe = answer.response().getOptions().getObserve();
        return observe == null ? null : new NotificationOrder(observe);
    }

    private void ended(Reply.Answer answer) {
        observing = false;
        if (answer.code() == ResponseCode.NOT_ACCEPTABLE && ++formatsRefused < FORMATS.length) {
            format = (format + 1) % FORMATS.length;
            due = Instant.MIN;
            return;
        }
        formatsRefused = 0;
        if (answer.code() == ResponseCode.NOT_FOUND) {
            // There is no reading yet, or the topic is gone, which the directory will show.
            due = context.soon();
        } else {
            notices.say("Still trying: " + target + " answered " + answer.describe());
            due = context.later();
        }
    }
}
