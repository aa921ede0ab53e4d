package dev.roost.radio.handshake;

/** The two ends of a handshake. */
enum Role {
    INITIATOR("initiator"),
    RESPONDER("responder");

    final String label;

    Role(String label) {
        this.label = label;
    }
}
