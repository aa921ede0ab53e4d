package dev.roost.radio.handshake;

import dev.roost.radio.Dropped;

/** One end's part in ECDH, or the responder's in RSA key transport. */
interface KeyShare {
    /** The body of this end's KEY_EXCHANGE. */
    byte[] publicPart();

    byte[] secret(byte[] peerPart) throws Dropped;
}
