package dev.roost.app.cost;

import dev.roost.radio.frame.MacFrame;
import dev.roost.radio.frame.SecurityLevel;
import dev.roost.radio.handshake.Exchange;
import dev.roost.verifier.internal.Curve;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;

/** Measures every protection, and prices its frames and its arithmetic. */
final class Choices {
    /** The preamble, the delimiter and the length. */
    private static final int PHY_BYTES = 6;
    /** What a record with a connection ID authenticates beside its content (RFC 9146, section 5). */
    private static final int DTLS_ASSOCIATED_BYTES = 29;

    private static final int OSCORE_ASSOCIATED_BYTES = 24;

    private final Reading reading;
    private final Figures figures;
    private final byte[] bare;
    private final SignedTraffic p256;

    /** What the link levels carry. */
    enum Cargo {
        COSE,
        UNSIGNED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    Choices(Reading reading, Figures figures) {
        this.reading = reading;
        this.figures = figures;
        bare = CoapBytes.alone(CoapBytes.barePut(reading));
        p256 = new SignedTraffic(Curve.P256, reading);
    }

    /** The protections above the link, in unsecured frames. */
    List<Choice> endToEnd() throws InterruptedException {
        double sign = figures.of(Figure.P256_SIGN);
        double registration = sign + figures.of(Figure.P256_VERIFY);
        double edwards = figures.of(Figure.ED25519_SIGN);
        double assembly = figures.of(Figure.AVR_ED25519_SIGN);
        Traffic ed25519 = new SignedTraffic(Curve.ED25519, reading).cose();
        List<Choice> choices = new ArrayList<>(List.of(
                priced("Unsigned", new Traffic(bare, Conversation.NONE), 0, 0),
                priced("COSE, ES256", p256.cose(), sign, registration),
                priced("COSE, Ed25519 in TweetNaCl", ed25519, edwards, edwards + figures.of(Figure.ED25519_VERIFY)),
                // No figure for its check is published; TweetNaCl's takes two signatures.
                priced("COSE, Ed25519 in AVR assembly", ed25519, assembly, 3 * assembly),
                priced("JWS, ES256", p256.jws(), sign, registration),
                priced("JSS, ES256", p256.jss(), sign, registration)));
        Traffic dtls = DtlsTraffic.measure(reading);
        for (Aes aes : Aes.values()) {
            choices.add(priced(
                    "DTLS, " + aes, dtls, aes.sealing(DTLS_ASSOCIATED_BYTES, bare.length, figures), signedEcdh()));
        }
        Traffic oscore = OscoreTraffic.measure(reading);
        for (Aes aes : Aes.values()) {
            // A key pair and three agreements.
            choices.add(priced(
                    "OSCORE, " + aes,
                    oscore,
                    aes.sealing(OSCORE_ASSOCIATED_BYTES, bare.length, figures),
                    4 * figures.of(Figure.P256_MULTIPLY)));
        }
        choices.add(priced(
                "OSCORE, secure element",
                oscore,
                figures.of(Figure.ELEMENT_ENCRYPT),
                figures.of(Figure.ELEMENT_SESSION)));
        return choices;
    }

    /** Each secured level with each kind of AES. A set-up is the negotiation and then any registration. */
    List<Choice> linkLevels(Exchange.Family family, Cargo cargo) {
        double signAndVerify = figures.of(Figure.P256_SIGN) + figures.of(Figure.P256_VERIFY);
        Conversation flights = LinkHandshake.measure(family);
        Expense negotiation = radio(flights, Airing.ofHandshake(flights))
                .plusWork(
                        switch (family) {
                            case ECDH -> signedEcdh();
                            case RSA -> figures.of(Figure.RSA_ENCRYPT) + signAndVerify;
                            case IDENTITY -> figures.of(Figure.PAIRING);
                        });
        boolean signed = cargo == Cargo.COSE;
        Traffic traffic = signed ? p256.cose() : new Traffic(bare, Conversation.NONE);
        List<Choice> choices = new ArrayList<>();
        for (SecurityLevel level : EnumSet.complementOf(EnumSet.of(SecurityLevel.NONE))) {
            for (Aes aes : Aes.values()) {
                choices.add(new Choice(
                        level + ", " + aes,
                        onLink(Conversation.of(traffic.reading()), level, aes)
                                .plusWork(signed ? figures.of(Figure.P256_SIGN) : 0),
                        onLink(traffic.setup(), level, aes)
                                .plusWork(signed ? signAndVerify : 0)
                                .plus(negotiation)));
            }
        }
        return choices;
    }

    private double signedEcdh() {
        return 2 * figures.of(Figure.P256_MULTIPLY) + figures.of(Figure.P256_SIGN) + figures.of(Figure.P256_VERIFY);
    }

    private Choice priced(String name, Traffic traffic, double readingWork, double setupWork) {
        return new Choice(
                name,
                unsecured(Conversation.of(traffic.reading())).plusWork(readingWork),
                unsecured(traffic.setup()).plusWork(setupWork));
    }

    private Expense unsecured(Conversation conversation) {
        return radio(conversation, Airing.onLink(conversation, SecurityLevel.NONE));
    }

    private Expense onLink(Conversation conversation, SecurityLevel level, Aes aes) {
        Airing airing = Airing.onLink(conversation, level);
        return radio(conversation, airing).plusWork(aes.protecting(airing, figures));
    }

    private Expense radio(Conversation conversation, Airing airing) {
        double fullFrames = (double) (airing.bytes() + PHY_BYTES * airing.frames()) / (MacFrame.MAX_BYTES + PHY_BYTES);
        return new Expense(
                conversation.bytes(), airing.frames(), airing.bytes(), fullFrames * figures.of(Figure.RADIO_FRAME));
    }
}
