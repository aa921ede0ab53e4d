package dev.roost.radio.handshake;

import dev.roost.verifier.Identity;
import java.util.List;
import org.bouncycastle.crypto.bls.BLS12_381G2Point;
import org.bouncycastle.crypto.bls.BLS12_381Serialization;
import org.bouncycastle.crypto.bls.BLS12_381SubgroupCheck;

/** What a trusted authority gives a gateway. */
public final class GatewayPairingKey {
    private static final String KIND = "gateway";

    private final Identity identity;
    private final BLS12_381G2Point point;

    GatewayPairingKey(Identity identity, BLS12_381G2Point point) {
        this.identity = identity;
        this.point = point;
    }

    /** Throws IllegalArgumentException with the cause. */
    public static GatewayPairingKey parse(String text) {
        List<byte[]> fields = KeyText.read(text, KIND, 16, 96);
        BLS12_381G2Point point = BLS12_381Serialization.decompressG2(fields.get(1));
        if (point.isInfinity() || !BLS12_381SubgroupCheck.isInG2Subgroup(point)) {
            throw new IllegalArgumentException("its digits have been changed");
        }
        return new GatewayPairingKey(Identity.fromBytes(fields.get(0)), point);
    }

    public String text() {
        return KeyText.write(KIND, identity.toBytes(), BLS12_381Serialization.compressG2(point));
    }

    public Identity identity() {
        return identity;
    }

    byte[] secretWith(Identity node) {
        return Pairing.secret(Pairing.nodePoint(node), point);
    }
}
