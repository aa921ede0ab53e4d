package dev.roost.channel.oscore;

import com.upokecenter.cbor.CBORObject;
import dev.roost.channel.ConnectionId;
import java.util.List;
import java.util.Optional;

/** What a security context is derived from (RFC 8613, section 3.2), with the default algorithms. */
public record OscoreSecrets(
        byte[] masterSecret,
        byte[] masterSalt,
        ConnectionId senderId,
        ConnectionId recipientId,
        Optional<byte[]> idContext) {
    public OscoreSecrets {
        if (senderId.equals(recipientId)) {
            throw new IllegalArgumentException("with equal IDs both directions would share their nonces");
        }
    }

    /** The stored form, which is secret: a CBOR array of the components, the last only if there is one. */
    public byte[] encode() {
        CBORObject array = CBORObject.NewArray()
                .Add(masterSecret)
                .Add(masterSalt)
                .Add(senderId.bytes())
                .Add(recipientId.bytes());
        idContext.ifPresent(array::Add);
        return array.EncodeToBytes();
    }

    /** Only for what {@link #encode} wrote. */
    public static OscoreSecrets decode(byte[] stored) {
        List<byte[]> parts = CBORObject.DecodeFromBytes(stored).getValues().stream()
                .map(CBORObject::GetByteString)
                .toList();
        return new OscoreSecrets(
                parts.get(0),
                parts.get(1),
                new ConnectionId(parts.get(2)),
                new ConnectionId(parts.get(3)),
                parts.stream().skip(4).findFirst());
    }
}
