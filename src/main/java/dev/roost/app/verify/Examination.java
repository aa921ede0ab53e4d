package dev.roost.app.verify;

import dev.roost.app.cli.CommandFailure;
import dev.roost.verifier.DeviceKey;
import dev.roost.verifier.Reason;
import dev.roost.verifier.Refusal;
import dev.roost.verifier.Topic;
import dev.roost.verifier.internal.Binding;
import dev.roost.verifier.internal.CarriedNumber;
import dev.roost.verifier.internal.ContentFormat;
import dev.roost.verifier.internal.CoseEnvelope;
import dev.roost.verifier.internal.Envelope;
import dev.roost.verifier.internal.JssEnvelope;
import dev.roost.verifier.internal.JwsEnvelope;
import dev.roost.verifier.internal.PublicPoint;
import dev.roost.verifier.internal.Quote;
import dev.roost.verifier.internal.ResolvedRecord;
import dev.roost.verifier.internal.SenmlWriter;
import dev.roost.verifier.internal.TopicPaths;
import dev.roost.verifier.internal.Window;
import java.time.Clock;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Takes one message through the checks that need no gateway, and stops at the first that fails. */
final class Examination {
    private static final Pattern ORIGIN = Pattern.compile("^coaps?://[^/]*", Pattern.CASE_INSENSITIVE);
    private static final Pattern SHORT_PATH = Pattern.compile("/s/[0-9A-Za-z]+/\\d+");
    private static final String REGISTRATION = "/rd";

    private final Expectations expected;
    private final Report report;
    private final Clock clock;

    Examination(Expectations expected, Report report, Clock clock) {
        this.expected = expected;
        this.report = report;
        this.clock = clock;
    }

    boolean passes(byte[] file) {
        expected.requireNumbersInRange();
        try {
            Envelope envelope = open(file);
            Optional<String> target = Optional.ofNullable(expected.target)
                    .map(given -> ORIGIN.matcher(given.strip()).replaceFirst(""))
                    .map(path -> path.startsWith("/") ? path : "/" + path);
            boolean links = envelope.payload().length > 0 && envelope.payload()[0] == '<';
            if (target.or(() -> url(envelope)).map(Examination::isRegistration).orElse(links)) {
                return registrationPasses(
                        envelope, target.or(() -> url(envelope)).orElse(REGISTRATION));
            }
            return readingPasses(envelope, target.or(() -> url(envelope)));
        } catch (Refusal refusal) {
            report.fail(refusal);
            return false;
        }
    }

    private Envelope open(byte[] file) throws Refusal {
        report.begin("input");
        SavedMessage saved = SavedMessage.from(file);
        report.pass(saved.bytes().length + " bytes, read as " + saved.origin());

        report.begin("envelope");
        Envelope envelope = Envelope.parse(saved.bytes(), ContentFormat.NONE);
        String kind = envelope instanceof CoseEnvelope ? "COSE_Sign1" : envelope instanceof JwsEnvelope ? "JWS" : "JSS";
        report.pass(kind + " with a payload of " + envelope.payload().length + " bytes");
        return envelope;
    }

    private boolean registrationPasses(Envelope envelope, String target) throws Refusal {
        report.begin("key");
        if (envelope instanceof JssEnvelope) {
            throw new Refusal(Reason.MALFORMED, "JSS carries readings only");
        }
        Registration registration = Registration.read(envelope.payload());
        DeviceKey key = registration.key();
        Optional<DeviceKey> given = expected.deviceKey();
        if (given.isPresent() && !given.get().equals(key)) {
            throw new Refusal(Reason.NOT_AUTHORIZED, "the registration has the " + key + ", not the " + given.get());
        }
        report.pass(key + ", from the registration");

        report.begin("target");
        report.pass(target);
        checkAlgorithm(envelope, key);

        report.begin("number");
        long sequence = envelope.number().whole();
        if (expected.sequence != null && expected.sequence != sequence) {
            throw new Refusal(
                    Reason.MALFORMED, "a registration carries its whole number, and this one has " + sequence);
        }
        if (expected.last != null && sequence <= expected.last) {
            throw Window.replay(expected.last);
        }
        report.pass(Long.toString(sequence));
        if (!signatureHolds(envelope, key, target, sequence)) {
            return false;
        }

        report.begin("links");
        registration.requireValidPaths();
        report.pass(registration.paths().size() + " in link format");
        registration.paths().forEach(path -> report.detail("topic", TopicPaths.target(key.identity(), path)));
        return true;
    }

    private boolean readingPasses(Envelope envelope, Optional<String> target) throws Refusal {
        report.begin("key");
        DeviceKey key = expected.deviceKey()
                .orElseThrow(() -> new CommandFailure("a reading needs --key, the device's public key"));
        report.pass(key.toString());

        report.begin("target");
        if (target.isEmpty() && envelope.namesTarget()) {
            throw new CommandFailure("a COSE reading needs --target, such as /temp");
        }
        // JSS names each of its records, so the topic in its place shows nowhere.
        Topic topic = topic(key, target.orElse("/unnamed"));
        report.pass(envelope.namesTarget() ? topic.target() : "none, which only a device with one topic may send");
        checkAlgorithm(envelope, key);

        report.begin("number");
        long sequence = readingNumber(envelope.number());
        boolean assumed = expected.sequence == null
                && expected.last == null
                && envelope.number().width() < 7;
        report.pass(sequence + (assumed ? ", if the Partial IV is the whole of it" : ""));
        if (!signatureHolds(envelope, key, topic.target(), sequence)) {
            return false;
        }

        report.begin("payload");
        List<ResolvedRecord> records = envelope.records(topic.path(), clock.instant());
        report.pass(records.size() + (records.size() == 1 ? " record" : " records"));
        records.forEach(record -> report.detail("record", SenmlWriter.json(record)));
        return true;
    }

    private static Topic topic(DeviceKey key, String target) throws Refusal {
        if (SHORT_PATH.matcher(target).matches()) {
            throw new Refusal(
                    Reason.UNKNOWN_TOPIC,
                    "a reading is signed for its long path, also when it is sent to the short one; give the long one as --target");
        }
        String prefix = TopicPaths.target(key.identity(), "");
        if (target.startsWith(TopicPaths.PREFIX) && !target.startsWith(prefix)) {
            throw new Refusal(
                    Reason.UNKNOWN_TOPIC, "this key's topics are under " + prefix + "; check --key and --other");
        }
        try {
            return Topic.of(key, target.startsWith(prefix) ? target.substring(prefix.length()) : target);
        } catch (IllegalArgumentException e) {
            throw new Refusal(Reason.UNKNOWN_TOPIC, String.valueOf(e.getMessage()));
        }
    }

    private void checkAlgorithm(Envelope envelope, DeviceKey key) throws Refusal {
        report.begin("algorithm");
        envelope.requireFit(PublicPoint.decode(key.encoded()).curve(), expected.weakCurves);
        report.pass(envelope.algorithm() + " with a signature of " + envelope.signature().length + " bytes");
    }

    private long readingNumber(CarriedNumber carried) throws Refusal {
        Long given = expected.sequence;
        if (given != null && ((given ^ carried.bits()) << (Long.SIZE - Byte.SIZE * carried.width())) != 0) {
            String digits = HexFormat.of().toHexDigits(carried.bits(), 2 * carried.width());
            throw new Refusal(
                    Reason.BAD_SIGNATURE,
                    "the message carries 0x" + digits + ", which is not the big-endian end of " + given + " (0x"
                            + Long.toHexString(given) + ")");
        }
        Long last = expected.last;
        if (last != null) {
            long sequence = new Window(expected.window).expand(carried, last);
            if (sequence == last) {
                throw new Refusal(
                        Reason.REPLAY,
                        "the number is " + last + " again, which passes only as a repeat of the same message");
            }
            if (given != null && given != sequence) {
                throw new Refusal(
                        Reason.BAD_SIGNATURE,
                        "after " + last + ", a gateway takes the number for " + sequence + ", not " + given);
            }
            return sequence;
        }
        if (given == null && carried.bits() == 0 && carried.width() < 7) {
            throw new CommandFailure(
                    "the Partial IV is 0 and numbers start at 1; if it is shortened, give --sequence or --last");
        }
        return given == null ? carried.whole() : given;
    }

    private boolean signatureHolds(Envelope envelope, DeviceKey key, String target, long sequence) throws Refusal {
        report.begin("signature");
        PublicPoint point = PublicPoint.decode(key.encoded());
        try {
            envelope.requireSignedBy(point, key.identity(), target, sequence);
            report.pass("valid");
            return true;
        } catch (Refusal refusal) {
            report.fail(refusal);
        }
        if (envelope.misdirection(key.identity(), target).isPresent()) {
            if (envelope instanceof JwsEnvelope jws) {
                report.detail("kid", Quote.of(jws.header().kid()));
            }
            report.detail("url", url(envelope).orElse(""));
            return false;
        }
        Binding binding = new Binding(key.identity(), target, sequence);
        if (envelope instanceof CoseEnvelope) {
            report.detail("AAD", HexFormat.of().formatHex(binding.externalData()));
        }
        report.detail("expected", HexFormat.of().formatHex(envelope.signingInput(key.identity(), target, sequence)));
        report.detail(
                "hint",
                new Mistakes(envelope, point, binding, expected.shortPath)
                        .find()
                        .orElse(
                                "no common mistake explains it; compare the key, the target (with its query) and the expected bytes with the firmware's"));
        return false;
    }

    private static boolean isRegistration(String target) {
        return target.equals(REGISTRATION) || target.startsWith(REGISTRATION + "?");
    }

    private static Optional<String> url(Envelope envelope) {
        if (envelope instanceof JwsEnvelope jws) {
            return Optional.of(jws.header().url());
        }
        return envelope instanceof JssEnvelope jss ? jss.url() : Optional.empty();
    }
}
