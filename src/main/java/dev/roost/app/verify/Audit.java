package dev.roost.app.verify;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.LongNode;
import dev.roost.app.cli.CommandFailure;
import dev.roost.verifier.Counter;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Identity;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.SenmlRecord;
import dev.roost.verifier.Topic;
import dev.roost.verifier.VerifiedReading;
import dev.roost.verifier.Verifier;
import dev.roost.verifier.internal.Base64Url;
import dev.roost.verifier.internal.Envelope;
import dev.roost.verifier.internal.Protection;
import dev.roost.verifier.internal.Quote;
import dev.roost.verifier.internal.TopicPaths;
import java.time.Clock;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Checks one device's saved readings against nothing but its identity. */
final class Audit {
    private static final int FAILURES_SHOWN = 20;
    private static final Set<String> CHANNELS = Set.of(Protection.DTLS.toString(), Protection.OSCORE.toString());

    /** Other programs may have written 21 as 21.0. */
    private static final Comparator<JsonNode> SAME_VALUE = (one, other) ->
            ((one.isNumber() && other.isNumber()) ? one.doubleValue() == other.doubleValue() : one.equals(other))
                    ? 0
                    : 1;

    private final Identity trusted;
    private final Verifier verifier;
    private final boolean skipsUnsigned;
    private final Report report;
    private Optional<Proven> proven = Optional.empty();
    private long count;
    private long failures;
    private long unsigned;
    private long withoutTopic;
    private long first;
    private long last;

    private record Proven(String pk, String other, DeviceKey key) {}

    Audit(Identity trusted, boolean weakCurves, boolean skipsUnsigned, Report report) {
        this.skipsUnsigned = skipsUnsigned;
        this.trusted = trusted;
        verifier = weakCurves ? Verifier.create().allowingWeakCurves() : Verifier.create();
        this.report = report;
    }

    void check(JsonNode item) {
        count++;
        if (isBare(item)) {
            unsigned++;
            return;
        }
        try {
            last = verify(item);
            first = first == 0 ? last : first;
        } catch (Refusal refusal) {
            if (++failures <= FAILURES_SHOWN) {
                report.begin("item " + count);
                report.fail(refusal);
            }
        }
    }

    private static boolean isBare(JsonNode item) {
        return !item.has("signed") && CHANNELS.contains(item.path("protection").asText());
    }

    /** Prints the verdict, and returns true if every reading passed. */
    boolean conclude() {
        if (count == 0) {
            throw new CommandFailure("the history holds no readings");
        }
        if (failures > 0) {
            report.detail("result", failures + " of " + count + " readings failed");
        } else if (unsigned < count) {
            passSigned(count - unsigned);
        }
        boolean unsignedPass = unsigned == 0 || reportUnsigned();
        return failures == 0 && unsignedPass;
    }

    /** A gateway could make up any number of these, so they pass only on request, and never alone. */
    private boolean reportUnsigned() {
        String finding = unsigned + " of " + count
                + " readings came unsigned through a channel, and are only the gateway's word";
        if (skipsUnsigned && unsigned < count) {
            report.detail("skipped", finding);
            return true;
        }
        report.begin("unsigned");
        report.fail(new Refusal(
                Reason.SIGNATURE_REQUIRED, finding + (unsigned < count ? "; --skip-unsigned audits the rest" : "")));
        return false;
    }

    private void passSigned(long signed) {
        pass("key", proven.orElseThrow().key().toString());
        pass("signatures", signed + " valid");
        pass("numbers", "rising from " + first + " to " + last);
        pass("records", "as signed");
        if (last - first + 1 > signed) {
            report.detail(
                    "note",
                    "numbers in between that are not in the file: " + (last - first + 1 - signed)
                            + " (other topics, registrations, or readings that were lost or left out)");
        }
        if (withoutTopic > 0) {
            report.detail(
                    "note", "JSS readings without a url, whose topic is only the gateway's word: " + withoutTopic);
        }
    }

    private void pass(String step, String finding) {
        report.begin(step);
        report.pass(finding);
    }

    /** Returns the reading's number. */
    private long verify(JsonNode item) throws Refusal {
        JsonNode signed = item.path("signed");
        if (!signed.isObject()) {
            throw new Refusal(
                    Reason.SIGNATURE_REQUIRED, "the signed original is missing; save the history with --signed");
        }
        Topic topic = topic(item, key(signed));
        byte[] envelope = Base64Url.decode(text(signed, "envelope"), "the envelope");
        int format = signed.path("contentFormat").asInt(Verifier.NO_CONTENT_FORMAT);
        if (!(verifier.withClock(Clock.fixed(arrival(item), ZoneOffset.UTC))
                        .verifyForwarded(topic.asOnlyTopic(), envelope, format, Counter.START)
                instanceof VerifiedReading reading)) {
            throw new Refusal(Reason.REPLAY, "the reading has no new number");
        }
        if (!item.path("sequence").equals(SAME_VALUE, LongNode.valueOf(reading.sequence()))) {
            throw new Refusal(Reason.BAD_SIGNATURE, "the number shown is not the signed one, " + reading.sequence());
        }
        if (reading.sequence() <= last) {
            throw new Refusal(
                    Reason.REPLAY,
                    "the number " + reading.sequence() + " follows " + last
                            + "; a history is audited oldest first, with each reading once");
        }
        String records = reading.records().stream().map(SenmlRecord::toJson).collect(Collectors.joining(",", "[", "]"));
        if (!item.path("records").equals(SAME_VALUE, SavedHistory.parse(records))) {
            throw new Refusal(
                    Reason.BAD_SIGNATURE,
                    "the records shown for the number " + reading.sequence() + " are not the signed ones");
        }
        withoutTopic += Envelope.parseForwarded(envelope, format).namesTarget() ? 0 : 1;
        return reading.sequence();
    }

    /** Checking a key's point is slow, and every reading has the same key. */
    private DeviceKey key(JsonNode signed) throws Refusal {
        String pk = text(signed, "pk");
        String other = signed.path("pkOther").asText("");
        if (proven.filter(known -> known.pk().equals(pk) && known.other().equals(other))
                .isEmpty()) {
            proven = Optional.of(new Proven(pk, other, DeviceKey.fromLookup(trusted, pk, other)));
        }
        return proven.orElseThrow().key();
    }

    private Topic topic(JsonNode item, DeviceKey key) throws Refusal {
        String target = text(item, "topic");
        String own = TopicPaths.target(trusted, "");
        if (!text(item, "identity").equals(trusted.toString())
                || !target.startsWith(own)
                || !TopicPaths.isValid(target.substring(own.length()))) {
            throw new Refusal(Reason.UNKNOWN_TOPIC, "the identity or the topic shown is not that of " + trusted);
        }
        return Topic.of(key, target.substring(own.length()));
    }

    private static Instant arrival(JsonNode item) throws Refusal {
        String text = text(item, "receivedAt");
        try {
            return Instant.ofEpochMilli(Instant.parse(text).toEpochMilli());
        } catch (DateTimeException | ArithmeticException e) {
            throw new Refusal(Reason.MALFORMED, "receivedAt is not a time: " + Quote.of(text));
        }
    }

    private static String text(JsonNode object, String name) throws Refusal {
        if (!object.path(name).isTextual()) {
            throw new Refusal(Reason.MALFORMED, "the reading lacks the string \"" + name + "\"");
        }
        return object.get(name).textValue();
    }
}
