package dev.roost.app.watch;

import dev.roost.app.client.Notices;
import dev.roost.app.client.Reply;
import dev.roost.directory.link.Link;
import dev.roost.directory.link.LinkParser;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.Topic;
import dev.roost.verifier.internal.Quote;
import dev.roost.verifier.internal.TopicPaths;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.eclipse.californium.core.coap.CoAP.Code;
import org.eclipse.californium.core.coap.MessageObserverAdapter;
import org.eclipse.californium.core.coap.Request;
import org.jspecify.annotations.Nullable;

/** Keeps asking the directory for one device's topics, and subscribes to those whose key is the identity's. */
final class WatchedDevice {
    /** A topic is never forgotten, or a gateway could drop it from the directory and then replay its readings. */
    private static final int MAX_TOPICS = 1024;

    private final Watcher.Context context;
    private final Identity identity;
    private final Pattern topicLink;
    private final Notices notices;
    private final Map<String, Subscription> subscriptions = new LinkedHashMap<>();
    private Set<String> refusals = Set.of();
    private @Nullable CompletableFuture<Reply> lookup;
    private Instant due = Instant.MIN;

    WatchedDevice(Watcher.Context context, Identity identity) {
        this.context = context;
        this.identity = identity;
        // Only the path counts: a link never sends the watcher to another host.
        topicLink = Pattern.compile("(?:[a-z+]+://[^/]+)?" + TopicPaths.target(identity, "") + "(/.*)");
        notices = new Notices(context.listener()::notice);
    }

    void advance() {
        if (lookup != null && lookup.isDone()) {
            Reply reply = lookup.join();
            lookup = null;
            take(reply);
        }
        if (lookup == null && !context.clock().instant().isBefore(due)) {
            Request request = context.connection().request(Code.GET, "/rd-lookup/res", List.of("ep=" + identity));
            request.addMessageObserver(new MessageObserverAdapter() {
                @Override
                public void onDtlsRetransmission(int flight) {
                    onRetransmission();
                }

                @Override
                public void onRetransmission() {
                    notices.say("Still trying: no answer from "
                            + context.connection().address());
                }
            });
            lookup = context.connection().read(request);
        }
        subscriptions.values().forEach(Subscription::advance);
    }

    void notified(String target, Reply.Answer answer) {
        Subscription subscription = subscriptions.get(target);
        if (subscription != null) {
            subscription.notified(answer);
        }
    }

    private void take(Reply reply) {
        due = context.later();
        if (!(reply instanceof Reply.Answer answer) || !answer.response().isSuccess()) {
            notices.say("Still trying: " + (reply instanceof Reply.Silence ? "" : "the directory answered ")
                    + reply.describe());
            return;
        }
        Map<String, Refusal> refused = new LinkedHashMap<>();
        Map<String, Topic> listed = topics(answer.response().getPayload(), refused);
        refused.forEach((message, refusal) -> {
            if (!refusals.contains(message)) {
                context.listener().refused("the directory's entry for " + identity, refusal);
            }
        });
        refusals = refused.keySet();

        listed.forEach((target, topic) -> {
            if (subscriptions.size() < MAX_TOPICS) {
                subscriptions.computeIfAbsent(
                        target, unused -> new Subscription(context, topic, () -> subscriptions.size() == 1));
            }
        });
        subscriptions.forEach((target, subscription) -> subscription.setListed(listed.containsKey(target)));
        if (!subscriptions.keySet().containsAll(listed.keySet())) {
            notices.say("Ignoring new topics of " + identity + ": it has had " + MAX_TOPICS + " already.");
        } else if (listed.isEmpty()) {
            notices.say("Waiting for " + identity + " to appear in the directory.");
            due = context.soon();
        } else {
            notices.say("Watching " + identity + ": "
                    + listed.values().stream().map(Topic::path).collect(Collectors.joining(" ")));
        }
    }

    private Map<String, Topic> topics(byte[] document, Map<String, Refusal> refused) {
        Map<String, Topic> topics = new LinkedHashMap<>();
        try {
            for (Link link : LinkParser.parse(document)) {
                try {
                    Topic topic = topic(link);
                    topics.put(topic.target(), topic);
                } catch (Refusal refusal) {
                    refused.put(refusal.getMessage(), refusal);
                }
            }
        } catch (Refusal refusal) {
            refused.put(refusal.getMessage(), refusal);
        }
        return topics;
    }

    private Topic topic(Link link) throws Refusal {
        Matcher target = topicLink.matcher(link.target());
        if (!target.matches() || !TopicPaths.isValid(target.group(1))) {
            throw new Refusal(Reason.UNKNOWN_TOPIC, Quote.of(link.target()) + " is not a topic of this device");
        }
        String pk = link.attribute("pk").orElseThrow(() -> new Refusal(Reason.MALFORMED, "a link has no pk"));
        return Topic.of(
                DeviceKey.fromLookup(identity, pk, link.attribute("pk-other").orElse(null)), target.group(1));
    }
}
