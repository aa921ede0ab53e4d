package dev.roost.app.cost;

import java.util.Locale;

/** The model's energy figures, in millijoules, each with its source. */
enum Figure {
    RADIO_FRAME(0.480, "A full frame, sent or received", "Altolini et al., section IV-B, for sending"),
    HARDWARE_SEAL(0.11405, "CCM* on 95 bytes, hardware AES", "Altolini et al., table V"),
    HARDWARE_OPEN(0.11880, "Its inverse", "Altolini et al., table V"),
    SOFTWARE_SEAL(2.28096, "CCM* on 95 bytes, software AES", "Altolini et al., table V"),
    SOFTWARE_OPEN(2.31264, "Its inverse", "Altolini et al., table V"),
    P256_SIGN(48, "An ECDSA signature", "Mössinger et al., table 6, secp256r1_fast"),
    P256_VERIFY(54, "Its check", "Mössinger et al., table 6, secp256r1_fast"),
    P256_MULTIPLY(44, "A key pair, or one ECDH", "Mössinger et al., table 6, for a key pair"),
    ED25519_SIGN(333, "A signature with TweetNaCl", "Mössinger et al., table 4"),
    ED25519_VERIFY(665, "Its check", "Mössinger et al., table 4"),
    AVR_ED25519_SIGN(
            34.824, "A signature in AVR assembly", "RFC 8387, section 6: 1,451 ms, at the 24 mW of Bianchi et al."),
    RSA_ENCRYPT(3.5, "RSA key transport", "Bianchi et al., table 1, TelosB; for 1,024 bits, so too low"),
    PAIRING(18.1, "An identity-based agreement", "Bianchi et al., table 1, TelosB; for a small curve, so too low"),
    ELEMENT_SESSION(50.377, "EDHOC with a secure element", "Durand et al., table 1"),
    ELEMENT_ENCRYPT(5.725, "OSCORE on 6 bytes with it", "Durand et al., table 1"),
    SLEEP_DAY(259.2, "A day asleep", "An assumption: 1 µA at 3 V");

    final double millijoules;
    final String meaning;
    final String source;

    Figure(double millijoules, String meaning, String source) {
        this.millijoules = millijoules;
        this.meaning = meaning;
        this.source = source;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
