package dev.roost.channel.edhoc;

import dev.roost.channel.AesCcm;
import dev.roost.channel.ChannelFailure;
import dev.roost.channel.ConnectionId;
import dev.roost.channel.oscore.OscoreSecrets;
import java.util.Optional;

/** A finished handshake. Only a checked proof from an admitted peer makes one. */
public final class Session {
    private static final int PRK_OUT = 7;
    private static final int PRK_EXPORTER = 10;
    private static final int MASTER_SECRET = 0;
    private static final int MASTER_SALT = 1;
    private static final int SALT_BYTES = 8;
    private static final byte[] NOTHING = {};

    private final Schedule schedule;
    private final Credential peer;
    private final ConnectionId ownId;
    private final ConnectionId peerId;

    Session(Schedule schedule, Credential peer, ConnectionId ownId, ConnectionId peerId) {
        this.schedule = schedule;
        this.peer = peer;
        this.ownId = ownId;
        this.peerId = peerId;
    }

    public Credential peer() {
        return peer;
    }

    /** RFC 9528, appendix A.1. */
    public OscoreSecrets oscore() {
        byte[] exporter = Schedule.derive(
                schedule.derive(PRK_OUT, Schedule.HASH_BYTES), PRK_EXPORTER, NOTHING, Schedule.HASH_BYTES);
        return new OscoreSecrets(
                Schedule.derive(exporter, MASTER_SECRET, NOTHING, AesCcm.KEY_BYTES),
                Schedule.derive(exporter, MASTER_SALT, NOTHING, SALT_BYTES),
                peerId,
                ownId,
                Optional.empty());
    }

    /** The responder's confirmation. */
    public byte[] message4() {
        return schedule.seal4(NOTHING);
    }

    /** The initiator's check of that confirmation. */
    public void confirm(byte[] message4) throws ChannelFailure {
        new Items(schedule.open4(message4), "PLAINTEXT_4").ead();
    }
}
