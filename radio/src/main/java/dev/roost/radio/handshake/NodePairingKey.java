package dev.roost.radio.handshake;

import dev.roost.verifier.Identity;
import java.util.List;
import org.bouncycastle.crypto.bls.BLS12_381G1;
import org.bouncycastle.crypto.bls.BLS12_381Serialization;
import org.bouncycastle.crypto.bls.BLS12_381SubgroupCheck;
import org.bouncycastle.math.ec.ECPoint;

/** What a trusted authority gives a node. It cannot pose as a gateway. */
public final class NodePairingKey {
    private static final String KIND = "node";

    private final Identity identity;
    private final ECPoint point;

    NodePairingKey(Identity identity, ECPoint point) {
        this.identity = identity;
        this.point = point;
    }

    /** Throws IllegalArgumentException with the cause. */
    public static NodePairingKey parse(String text) {
        List<byte[]> fields = KeyText.read(text, KIND, 16, 48);
        ECPoint point = BLS12_381Serialization.decompressG1(fields.get(1), BLS12_381G1.createCurve());
        if (point.isInfinity() || !BLS12_381SubgroupCheck.isInG1Subgroup(point)) {
            throw new IllegalArgumentException("its digits have been changed");
        }
        return new NodePairingKey(Identity.fromBytes(fields.get(0)), point);
    }

    public String text() {
        return KeyText.write(KIND, identity.toBytes(), BLS12_381Serialization.compressG1(point));
    }

    public Identity identity() {
        return identity;
    }

    byte[] secretWith(Identity gateway) {
        return Pairing.secret(point, Pairing.gatewayPoint(gateway));
    }
}
