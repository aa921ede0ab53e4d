package dev.roost.channel.oscore;

import com.upokecenter.cbor.CBORObject;
import dev.roost.channel.AesCcm;
import dev.roost.channel.ChannelFailure;
import dev.roost.channel.ConnectionId;
import dev.roost.channel.Fault;
import dev.roost.channel.Hkdf;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.OptionalLong;
import org.bouncycastle.util.BigIntegers;
import org.bouncycastle.util.Bytes;

/** The part of a security context that never changes: its keys, and how they protect a message. */
public final class ContextKeys {
    private final ConnectionId senderId;
    private final ConnectionId recipientId;
    private final Optional<byte[]> idContext;
    private final byte[] senderKey;
    private final byte[] recipientKey;
    private final byte[] commonIv;

    /** A message on the wire. */
    public record Sealed(OscoreOption option, byte[] ciphertext) {}

    public ContextKeys(OscoreSecrets secrets) {
        senderId = secrets.senderId();
        recipientId = secrets.recipientId();
        idContext = secrets.idContext();
        byte[] master = Hkdf.extract(secrets.masterSalt(), secrets.masterSecret());
        senderKey = derive(master, senderId.bytes(), "Key", AesCcm.KEY_BYTES);
        recipientKey = derive(master, recipientId.bytes(), "Key", AesCcm.KEY_BYTES);
        commonIv = derive(master, new byte[0], "IV", AesCcm.NONCE_BYTES);
    }

    /** The caller never gives one number twice, here or to {@link #sealResponse}. */
    public Sealed sealRequest(long number, byte[] plaintext) {
        OscoreOption option = new OscoreOption(partialIv(number), idContext, Optional.of(senderId.bytes()));
        return new Sealed(
                option, AesCcm.encrypt(senderKey, nonce(senderId, option), binding(senderId, option), plaintext));
    }

    public byte[] openResponse(OscoreOption request, Sealed response) throws ChannelFailure {
        byte[] nonce = response.option.number() < 0 ? nonce(senderId, request) : nonce(recipientId, response.option);
        return AesCcm.decrypt(recipientKey, nonce, binding(senderId, request), response.ciphertext);
    }

    byte[] openRequest(Sealed request) throws ChannelFailure {
        Optional<byte[]> named = request.option.idContext();
        if (named.isPresent() && !Arrays.equals(named.get(), idContext.orElse(null))) {
            throw new ChannelFailure(Fault.UNKNOWN_CONTEXT, "no context has this kid context");
        }
        return AesCcm.decrypt(
                recipientKey,
                nonce(recipientId, request.option),
                binding(recipientId, request.option),
                request.ciphertext);
    }

    /** Without a number this takes the request's nonce, which is safe once, for a request known to be no replay. */
    Sealed sealResponse(OscoreOption request, OptionalLong number, byte[] plaintext) {
        OscoreOption option = new OscoreOption(
                number.isPresent() ? partialIv(number.getAsLong()) : new byte[0], Optional.empty(), Optional.empty());
        byte[] nonce = number.isPresent() ? nonce(senderId, option) : nonce(recipientId, request);
        return new Sealed(option, AesCcm.encrypt(senderKey, nonce, binding(recipientId, request), plaintext));
    }

    private byte[] derive(byte[] master, byte[] id, String type, int length) {
        CBORObject info = CBORObject.NewArray()
                .Add(id)
                .Add(idContext.map(CBORObject::FromObject).orElse(CBORObject.Null))
                .Add(AesCcm.ALGORITHM)
                .Add(type)
                .Add(length);
        return Hkdf.expand(master, info.EncodeToBytes(), length);
    }

    private byte[] nonce(ConnectionId numberedBy, OscoreOption option) {
        byte[] id = numberedBy.bytes();
        byte[] partialIv = option.partialIv();
        byte[] nonce = new byte[AesCcm.NONCE_BYTES];
        nonce[0] = (byte) id.length;
        System.arraycopy(id, 0, nonce, 1 + ConnectionId.MAX_BYTES - id.length, id.length);
        System.arraycopy(partialIv, 0, nonce, nonce.length - partialIv.length, partialIv.length);
        Bytes.xorTo(nonce.length, commonIv, nonce);
        return nonce;
    }

    /** The CBOR array [1, [10], kid, Partial IV, h'']. Both strings are short enough for a head of one byte. */
    private static byte[] binding(ConnectionId client, OscoreOption request) {
        byte[] kid = client.bytes();
        byte[] partialIv = request.partialIv();
        return ByteBuffer.allocate(7 + kid.length + partialIv.length)
                .put(new byte[] {(byte) 0x85, 1, (byte) 0x81, AesCcm.ALGORITHM})
                .put((byte) (0x40 + kid.length))
                .put(kid)
                .put((byte) (0x40 + partialIv.length))
                .put(partialIv)
                .put((byte) 0x40)
                .array();
    }

    private static byte[] partialIv(long number) {
        return BigIntegers.asUnsignedByteArray(BigInteger.valueOf(number));
    }
}
