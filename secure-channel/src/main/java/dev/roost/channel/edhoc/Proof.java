package dev.roost.channel.edhoc;

import static org.bouncycastle.util.Arrays.concatenate;

import dev.roost.channel.ChannelFailure;
import dev.roost.channel.ConnectionId;
import dev.roost.channel.Fault;
import dev.roost.channel.KeyHandle;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.PublicPoint;
import dev.roost.verifier.internal.SignatureCheck;
import java.security.MessageDigest;
import java.util.List;

/**
 * How one end proves who it is. Messages 2 and 3 do this alike, but for their labels and the C_R before the first.
 *
 * @param prefix what stands before ID_CRED, in the plaintext and in the MAC's context
 */
record Proof(Method method, Suite suite, int saltLabel, int macLabel, byte[] prefix) {
    private static final int MAC_BYTES = 8;
    private static final int SIGNATURE_BYTES = 64;

    /** A proof's plaintext and whose it is, with the schedule that follows it. */
    record Shown(byte[] plaintext, Credential credential, Schedule next) {}

    static Proof ofResponder(Method method, Suite suite, ConnectionId responderId) {
        return new Proof(method, suite, 1, 2, Items.encodeIdentifier(responderId.bytes()));
    }

    static Proof ofInitiator(Method method, Suite suite) {
        return new Proof(method, suite, 5, 6, new byte[0]);
    }

    Shown make(Schedule before, Party self, byte[] peerEphemeral, byte[] ead) throws ChannelFailure {
        CredentialId id = self.id();
        Credential credential = self.credential();
        Schedule schedule = mix(before, self.key(), peerEphemeral);
        byte[] mac = mac(schedule, id, credential, ead);
        byte[] proof = method == Method.SIGNATURE ? self.key().sign(toSign(schedule, id, credential, ead, mac)) : mac;
        byte[] plaintext = concatenate(prefix, id.encodeCompact(), Items.encode((Object) proof), ead);
        return new Shown(plaintext, credential, schedule.after(plaintext, credential));
    }

    /** The items are the plaintext's, from ID_CRED on. */
    Shown check(Schedule before, byte[] plaintext, Items items, Ephemeral own, Peers peers) throws ChannelFailure {
        CredentialId id = CredentialId.read(items);
        byte[] proof = items.bytes("Signature_or_MAC");
        int length = method == Method.SIGNATURE ? SIGNATURE_BYTES : MAC_BYTES;
        if (proof.length != length) {
            throw items.malformed("has a Signature_or_MAC of " + proof.length + " bytes, not " + length);
        }
        byte[] ead = items.rest();
        items.ead();
        Credential credential = id.resolve(peers);
        if (credential.kind() != suite.keyFor(method)) {
            throw new ChannelFailure(
                    Fault.UNSUPPORTED_CREDENTIAL,
                    "method " + method.number() + " with suite " + suite.number() + " needs a key on "
                            + suite.keyFor(method));
        }
        Schedule schedule = mix(before, own.handle(), credential.publicKey());
        byte[] mac = mac(schedule, id, credential, ead);
        boolean holds = method == Method.SIGNATURE
                ? verifies(credential, toSign(schedule, id, credential, ead, mac), proof)
                : MessageDigest.isEqual(mac, proof);
        if (!holds) {
            throw new ChannelFailure(Fault.BAD_PROOF, "Signature_or_MAC is not by the credential's key");
        }
        if (!peers.admits(credential)) {
            throw new ChannelFailure(Fault.NOT_ADMITTED, "this key is not admitted");
        }
        return new Shown(plaintext, credential, schedule.after(plaintext, credential));
    }

    private Schedule mix(Schedule schedule, KeyHandle own, byte[] peer) throws ChannelFailure {
        return method == Method.SIGNATURE ? schedule : schedule.mix(saltLabel, Schedule.agree(own, peer));
    }

    private byte[] mac(Schedule schedule, CredentialId id, Credential credential, byte[] ead) {
        byte[] context = concatenate(prefix, id.encode(), covered(schedule, credential, ead));
        return Schedule.derive(
                schedule.key(), macLabel, context, method == Method.SIGNATURE ? Schedule.HASH_BYTES : MAC_BYTES);
    }

    private static byte[] toSign(Schedule schedule, CredentialId id, Credential credential, byte[] ead, byte[] mac) {
        return Items.encode(List.of("Signature1", id.encode(), covered(schedule, credential, ead), mac));
    }

    private static byte[] covered(Schedule schedule, Credential credential, byte[] ead) {
        return concatenate(Items.encode((Object) schedule.transcript()), credential.encoded(), ead);
    }

    private static boolean verifies(Credential credential, byte[] message, byte[] signature) {
        Curve curve = credential.kind() == KeyKind.ED25519 ? Curve.ED25519 : Curve.P256;
        return SignatureCheck.fastestFor(curve)
                .verifies(new PublicPoint(curve, credential.publicKey()), message, signature);
    }
}
