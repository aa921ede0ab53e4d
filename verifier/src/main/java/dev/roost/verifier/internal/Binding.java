package dev.roost.verifier.internal;

import dev.roost.verifier.Identity;

/** What a signature ties its payload to, so that a message can be neither moved nor used twice. */
public record Binding(Identity identity, String target, long sequence) {
    /** COSE's external additional data. */
    public byte[] externalData() {
        return CborWriter.array(4)
                .text("roost1")
                .bytes(identity.toBytes())
                .text(target)
                .number(sequence)
                .encode();
    }
}
