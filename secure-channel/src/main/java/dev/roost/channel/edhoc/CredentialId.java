package dev.roost.channel.edhoc;

import com.upokecenter.cbor.CBORObject;
import com.upokecenter.cbor.CBORType;
import dev.roost.channel.ChannelFailure;
import dev.roost.channel.Fault;
import dev.roost.verifier.Identity;
import dev.roost.verifier.internal.Cbor;
import java.util.Optional;

/** ID_CRED_x: the COSE header map that names or carries a credential. */
public record CredentialId(CBORObject header) {
    private static final int KID = 4;
    private static final int KCCS = 14;
    private static final int IDENTITY_BYTES = 16;

    public static CredentialId kid(byte[] kid) {
        return new CredentialId(CBORObject.NewMap().Add(KID, kid));
    }

    static CredentialId carrying(Credential credential) {
        CBORObject claims = CBORObject.DecodeFromBytes(credential.encoded(), Items.AS_SENT);
        return new CredentialId(CBORObject.NewMap().Add(KCCS, claims));
    }

    static CredentialId read(Items plaintext) throws ChannelFailure {
        if (!plaintext.nextIs(CBORType.Map)) {
            return kid(plaintext.identifier("ID_CRED"));
        }
        CredentialId id = new CredentialId(plaintext.next("ID_CRED"));
        if (id.header.size() == 1 && Cbor.get(id.header, KID) != null) {
            throw plaintext.malformed("has a lone kid in a map");
        }
        return id;
    }

    /** The Roost identity that this names, if it is a {@code kid} of that length. */
    public Optional<Identity> identity() {
        return kid().filter(kid -> kid.length == IDENTITY_BYTES).map(Identity::fromBytes);
    }

    Optional<byte[]> kid() {
        return Optional.ofNullable(Cbor.get(header, KID))
                .filter(kid -> Cbor.is(kid, CBORType.ByteString))
                .map(CBORObject::GetByteString);
    }

    Credential resolve(Peers peers) throws ChannelFailure {
        CBORObject claims = Cbor.get(header, KCCS);
        if (claims != null) {
            return Credential.parse(claims.EncodeToBytes());
        }
        return peers.find(this)
                .orElseThrow(() -> kid().isPresent()
                        ? new ChannelFailure(Fault.UNKNOWN_CREDENTIAL, "no key is known by this kid; send it by value")
                        : new ChannelFailure(
                                Fault.UNSUPPORTED_CREDENTIAL, "send a credential as kid (4) or kccs (14)"));
    }

    byte[] encode() {
        return header.EncodeToBytes();
    }

    /** As it stands in a plaintext. */
    byte[] encodeCompact() {
        return kid().filter(kid -> header.size() == 1)
                .map(Items::encodeIdentifier)
                .orElseGet(this::encode);
    }
}
