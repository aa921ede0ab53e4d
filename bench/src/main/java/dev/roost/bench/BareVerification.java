package dev.roost.bench;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.Signature;
import java.security.SignatureException;
import java.util.Random;

/** The yardstick: ACCP verifying a reading's worth of bytes, with its key already loaded, while nothing else runs. */
final class BareVerification {
    private static final int MESSAGES = 1000;
    private static final int PASSES = 10;
    private static final int SIGNED_BYTES = 104;

    private final Signature engine;
    private final byte[][] messages = new byte[MESSAGES][SIGNED_BYTES];
    private final byte[][] signatures = new byte[MESSAGES][];

    BareVerification(Algorithm algorithm) throws GeneralSecurityException {
        KeyPair keys = algorithm.generate();
        Random random = new Random(1);
        engine = algorithm.newEngine();
        engine.initSign(keys.getPrivate());
        for (int i = 0; i < MESSAGES; i++) {
            random.nextBytes(messages[i]);
            engine.update(messages[i]);
            signatures[i] = engine.sign();
        }
        engine.initVerify(keys.getPublic());
    }

    /** CPU time for one verification, in microseconds. */
    double measure() throws SignatureException {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long start = threads.getCurrentThreadCpuTime();
        for (int i = 0; i < MESSAGES * PASSES; i++) {
            engine.update(messages[i % MESSAGES]);
            if (!engine.verify(signatures[i % MESSAGES])) {
                throw new SignatureException("ACCP refused its own signature");
            }
        }
        return (threads.getCurrentThreadCpuTime() - start) / 1000.0 / (MESSAGES * PASSES);
    }
}
