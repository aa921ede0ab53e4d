package dev.roost.app.serve;

import dev.roost.coap.CoapListener;
import dev.roost.store.Database;
import dev.roost.store.Timing;

/** Counts, times and queue depths of a running gateway. Reading one costs next to nothing. */
public final class Vitals {
    private final Core core;
    private final Channels channels;
    private final Database database;
    private final CoapListener coap;

    Vitals(Core core, Channels channels, Database database, CoapListener coap) {
        this.channels = channels;
        this.core = core;
        this.database = database;
        this.coap = coap;
    }

    /** Readings stored since the start. */
    public long readings() {
        return core.ingest.stored();
    }

    /** The verifier's work on each reading that it passed. */
    public Timing verifying() {
        return core.ingest.verifying();
    }

    /** Each transaction of the writer, up to the end of its sync. */
    public Timing committing() {
        return database.committing();
    }

    /** About how much memory the messages hold that are waiting, being checked or being stored. */
    public long waitingMessageBytes() {
        return core.turns.waitingBytes();
    }

    public int waitingWrites() {
        return database.waitingWrites();
    }

    /** CoAP reads and lookups that wait for a thread. */
    public int waitingReads() {
        return coap.waitingReads();
    }

    public int observers() {
        return coap.observerCount();
    }

    /** Admitted and revoked devices. */
    public int devices() {
        return core.registry.all().size();
    }

    /** OSCORE contexts in memory. */
    public int contexts() {
        return channels.contexts.size();
    }

    public int halfOpenHandshakes() {
        return channels.responder.halfOpen();
    }

    /** 1 for the gateway that runs retention and the MQTT bridge, else 0. */
    public int leads() {
        return database.leads() ? 1 : 0;
    }
}
