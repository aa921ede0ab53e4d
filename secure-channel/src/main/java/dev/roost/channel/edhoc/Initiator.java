package dev.roost.channel.edhoc;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.ConnectionId;
import dev.roost.channel.Fault;
import java.util.Arrays;
import java.util.List;

/** One attempt at a handshake, from the initiator's end. For one thread. */
public final class Initiator {
    private final Settings settings;
    private final Suite suite;
    private final Ephemeral ephemeral;
    private final byte[] message1;
    private boolean answered;

    /**
     * What stays the same from one attempt to the next.
     *
     * @param parties one's own keys, in the order in which their suites are preferred
     * @param askForValue asks for the responder's credential by value, as an initiator that has only its identity must
     */
    public record Settings(Method method, List<Party> parties, Peers peers, ConnectionId ownId, boolean askForValue) {
        public Settings {
            parties = List.copyOf(parties);
        }

        public Settings sendingValue() {
            return new Settings(
                    method, parties.stream().map(Party::sendingValue).toList(), peers, ownId, askForValue);
        }

        private List<Suite> suites() {
            return parties.stream()
                    .flatMap(party -> Arrays.stream(Suite.values())
                            .filter(suite ->
                                    suite.keyFor(method) == party.credential().kind()))
                    .distinct()
                    .toList();
        }
    }

    /** What to send, and the session that follows. Store its secrets only once the responder has used them. */
    public record Finished(byte[] message3, ConnectionId responderId, Session session) {}

    Initiator(Settings settings, Suite suite, List<Integer> offered, Ephemeral ephemeral) {
        this.settings = settings;
        this.suite = suite;
        this.ephemeral = ephemeral;
        message1 = new Message1(settings.method.number(), offered, ephemeral.x(), settings.ownId, settings.askForValue)
                .encode();
    }

    /** Selects the most preferred suite. */
    public static Initiator start(Settings settings) {
        if (settings.suites().isEmpty()) {
            throw new IllegalArgumentException("none of the keys can be used with method " + settings.method.number());
        }
        return selecting(settings, settings.suites().get(0));
    }

    /** A new attempt with the best suite that the responder named, which still lists all that are preferred to it. */
    public Initiator renegotiate(WrongSuite answer) throws WrongSuite {
        for (Suite next : settings.suites()) {
            if (answer.supported().contains(next.number())) {
                return selecting(settings, next);
            }
        }
        throw answer;
    }

    private static Initiator selecting(Settings settings, Suite suite) {
        List<Suite> suites = settings.suites();
        List<Integer> offered = suites.subList(0, suites.indexOf(suite) + 1).stream()
                .map(Suite::number)
                .toList();
        return new Initiator(settings, suite, offered, Ephemeral.generate(suite));
    }

    public byte[] message1() {
        return message1.clone();
    }

    /** Takes message_2 or an error, once. */
    public Finished receive(byte[] message2) throws ChannelFailure {
        return receive(message2, new byte[0]);
    }

    Finished receive(byte[] message2, byte[] ead3) throws ChannelFailure {
        if (answered) {
            throw new IllegalStateException("a handshake takes one message_2");
        }
        answered = true;
        if (ErrorMessage.isError(message2)) {
            throw ErrorMessage.read(message2);
        }
        byte[] content = Items.onlyBytes(message2, "message_2");
        if (content.length <= Suite.KEY_BYTES) {
            throw new ChannelFailure(Fault.MALFORMED, "message_2 has no ciphertext");
        }
        byte[] x = Arrays.copyOf(content, Suite.KEY_BYTES);
        byte[] responderKey = suite.peerKey(x);
        Schedule start = Schedule.start(message1, x, Schedule.agree(ephemeral.handle(), responderKey));
        byte[] plaintext = start.mask(Arrays.copyOfRange(content, Suite.KEY_BYTES, content.length));
        Items items = new Items(plaintext, "PLAINTEXT_2");
        ConnectionId responderId = ConnectionId.parse(items.identifier("C_R"));
        if (responderId.equals(settings.ownId)) {
            // Both directions of OSCORE would get the same key and nonces.
            throw items.malformed("has a C_R that equals C_I");
        }
        Method method = settings.method;
        Proof.Shown responder =
                Proof.ofResponder(method, suite, responderId).check(start, plaintext, items, ephemeral, settings.peers);
        Party self = Party.among(settings.parties, method, suite).orElseThrow();
        Proof.Shown own = Proof.ofInitiator(method, suite).make(responder.next(), self, responderKey, ead3);
        return new Finished(
                responder.next().seal3(own.plaintext()),
                responderId,
                new Session(own.next(), responder.credential(), settings.ownId, responderId));
    }
}
