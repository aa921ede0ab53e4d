package dev.roost.verifier.internal;

import com.upokecenter.cbor.CBORObject;
import dev.roost.verifier.Identity;

/** What a signature ties its payload to, so that a message can be neither moved nor used twice. */
public record Binding(Identity identity, String target, long sequence) {
    /** COSE's external additional data. */
    public byte[] externalData() {
        return CBORObject.NewArray()
                .Add("roost1")
                .Add(identity.toBytes())
                .Add(target)
                .Add(CBORObject.FromObject(sequence))
                .EncodeToBytes();
    }
}
