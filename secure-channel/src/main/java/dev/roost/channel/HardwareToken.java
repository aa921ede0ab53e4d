package dev.roost.channel;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.roost.store.StoreException;
import dev.roost.verifier.internal.Curve;
import dev.roost.verifier.internal.PublicPoint;
import dev.roost.verifier.internal.Quote;
import dev.roost.verifier.internal.SignatureCheck;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import javax.crypto.AEADBadTagException;
import javax.crypto.Cipher;
import org.xipki.pkcs11.wrapper.AttributeVector;
import org.xipki.pkcs11.wrapper.KeyPairTemplate;
import org.xipki.pkcs11.wrapper.Mechanism;
import org.xipki.pkcs11.wrapper.PKCS11Constants;
import org.xipki.pkcs11.wrapper.PKCS11Exception;
import org.xipki.pkcs11.wrapper.PKCS11Module;
import org.xipki.pkcs11.wrapper.PKCS11Token;
import org.xipki.pkcs11.wrapper.Slot;
import org.xipki.pkcs11.wrapper.StaticLogger;
import org.xipki.pkcs11.wrapper.TokenException;
import org.xipki.pkcs11.wrapper.params.ECDH1_DERIVE_PARAMS;
import org.xipki.pkcs11.wrapper.params.GCM_PARAMS;

/**
 * A PKCS#11 token that holds a gateway's keys under the labels {@code roost-ed25519}, {@code roost-p256} and {@code
 * roost-seal}. Those that it makes are sensitive and not extractable. Any thread may use it, and may have to wait.
 */
public final class HardwareToken implements AutoCloseable {
    private static final String SEAL_LABEL = "roost-seal";
    private static final int SECRET_BYTES = 32;
    private static final Map<Path, PKCS11Module> LOADED = new HashMap<>();

    /** The curves' object identifiers in DER. */
    private static final byte[] ED25519 = HexFormat.of().parseHex("06032b6570");

    private static final byte[] P256 = HexFormat.of().parseHex("06082a8648ce3d030107");

    private final PKCS11Token token;
    private final String name;

    private HardwareToken(PKCS11Token token, String name) {
        this.token = token;
        this.name = name;
    }

    /** Loads the vendor's library, and logs in as the user of the token with this label. */
    public static HardwareToken open(Path library, String label, char[] pin) {
        String name = "the token " + Quote.of(label);
        try {
            for (Slot slot : load(library).getSlotList(true)) {
                if (slot.getToken().getTokenInfo().getLabel().strip().equals(label)) {
                    return new HardwareToken(new PKCS11Token(slot.getToken(), false, pin.clone()), name);
                }
            }
        } catch (IOException | TokenException | LinkageError e) {
            throw new StoreException("cannot open " + name + " with " + library + ": " + e.getMessage(), e);
        }
        throw new StoreException(library + " does not have " + name);
    }

    /** A library is initialized once in a process. */
    private static synchronized PKCS11Module load(Path library) throws IOException, TokenException {
        PKCS11Module module = LOADED.get(library);
        if (module == null) {
            StaticLogger.setLogger(new TokenLog());
            module = PKCS11Module.getInstance(library.toString());
            module.initialize();
            LOADED.put(library, module);
        }
        return module;
    }

    IdentityKey keyPair(Curve curve, boolean mayMake) {
        boolean edwards = curve == Curve.ED25519;
        String label = edwards ? "roost-ed25519" : "roost-p256";
        long type = edwards ? PKCS11Constants.CKK_EC_EDWARDS : PKCS11Constants.CKK_EC;
        try {
            AttributeVector privateHalf = AttributeVector.newPrivateKey(type).label(label);
            if (mayMake && token.findObjects(privateHalf, 1).length == 0) {
                KeyPairTemplate template = new KeyPairTemplate(type)
                        .labels(label)
                        .id(label.getBytes(US_ASCII))
                        .token(true)
                        .signVerify(true);
                template.publicKey().ecParams(edwards ? ED25519 : P256);
                template.privateKey()
                        .private_(true)
                        .sensitive(true)
                        .extractable(false)
                        .derive(!edwards);
                token.generateKeyPair(
                        new Mechanism(
                                edwards
                                        ? PKCS11Constants.CKM_EC_EDWARDS_KEY_PAIR_GEN
                                        : PKCS11Constants.CKM_EC_KEY_PAIR_GEN),
                        template);
            }
            Held key = new Held(only(privateHalf, label), edwards);
            long publicHalf = only(AttributeVector.newPublicKey(type).label(label), label);
            PublicPoint point = new PublicPoint(
                    curve,
                    token.getAttrValues(publicHalf, PKCS11Constants.CKA_EC_POINT, PKCS11Constants.CKA_EC_PARAMS)
                            .ecPoint());
            byte[] probe = "roost1 key check".getBytes(US_ASCII);
            if (!SignatureCheck.fastestFor(curve).verifies(point, probe, key.sign(probe))) {
                throw new StoreException("the keys " + label + " in " + name + " are not a pair on " + curve);
            }
            return new IdentityKey(point, key);
        } catch (TokenException e) {
            throw failure("make or read the key " + label, e);
        }
    }

    /** The key is made if it is missing: losing it costs only handshakes. */
    Sealer sealer() {
        try {
            AttributeVector template = AttributeVector.newAESSecretKey().label(SEAL_LABEL);
            if (token.findObjects(template, 1).length == 0) {
                token.generateKey(
                        new Mechanism(PKCS11Constants.CKM_AES_KEY_GEN),
                        AttributeVector.newAESSecretKey()
                                .label(SEAL_LABEL)
                                .valueLen(SECRET_BYTES)
                                .token(true)
                                .private_(true)
                                .sensitive(true)
                                .extractable(false)
                                .encrypt(true)
                                .decrypt(true)
                                .wrap(false)
                                .unwrap(false));
            }
            long key = only(template, SEAL_LABEL);
            return new Sealer((mode, nonce, associated, input) -> {
                Mechanism gcm =
                        new Mechanism(PKCS11Constants.CKM_AES_GCM, new GCM_PARAMS(nonce, associated, Sealer.TAG_BITS));
                try {
                    return mode == Cipher.ENCRYPT_MODE
                            ? token.encrypt(gcm, key, input)
                            : token.decrypt(gcm, key, input);
                } catch (TokenException e) {
                    if (mode == Cipher.DECRYPT_MODE && isBadTag(e)) {
                        throw new AEADBadTagException();
                    }
                    throw failure("use the key " + SEAL_LABEL, e);
                }
            });
        } catch (TokenException e) {
            throw failure("make or read the key " + SEAL_LABEL, e);
        }
    }

    /** For a test that asks the token what it would give away. */
    PKCS11Token raw() {
        return token;
    }

    @Override
    public void close() {
        token.closeAllSessions();
    }

    /** SoftHSM 2.6 reports a wrong tag as a general error. */
    private static boolean isBadTag(TokenException failure) {
        return failure instanceof PKCS11Exception coded
                && Set.of(
                                PKCS11Constants.CKR_ENCRYPTED_DATA_INVALID,
                                PKCS11Constants.CKR_AEAD_DECRYPT_FAILED,
                                PKCS11Constants.CKR_GENERAL_ERROR)
                        .contains(coded.getErrorCode());
    }

    private long only(AttributeVector template, String label) throws TokenException {
        long[] found = token.findObjects(template, 2);
        if (found.length != 1) {
            throw new StoreException(
                    found.length == 0
                            ? "the gateway's key " + label + " is missing from " + name
                                    + ", and sensors may have pinned it"
                            : name + " has several keys with the label " + label);
        }
        return found[0];
    }

    private StoreException failure(String action, TokenException cause) {
        return new StoreException(name + " cannot " + action + ": " + cause.getMessage(), cause);
    }

    private final class Held implements KeyHandle {
        private final long key;
        private final boolean edwards;

        Held(long key, boolean edwards) {
            this.key = key;
            this.edwards = edwards;
        }

        @Override
        public byte[] sign(byte[] message) {
            try {
                return edwards
                        ? token.sign(new Mechanism(PKCS11Constants.CKM_EDDSA), key, message)
                        : token.sign(new Mechanism(PKCS11Constants.CKM_ECDSA), key, Hkdf.sha256(message));
            } catch (TokenException e) {
                throw failure("sign", e);
            }
        }

        /** Only the secret of this one handshake is read out. */
        @Override
        public byte[] agree(byte[] peer) {
            try {
                long secret = token.deriveKey(
                        new Mechanism(
                                PKCS11Constants.CKM_ECDH1_DERIVE,
                                new ECDH1_DERIVE_PARAMS(PKCS11Constants.CKD_NULL, null, peer)),
                        key,
                        AttributeVector.newSecretKey(PKCS11Constants.CKK_GENERIC_SECRET)
                                .valueLen(SECRET_BYTES)
                                .token(false)
                                .sensitive(false)
                                .extractable(true));
                try {
                    return token.getAttrValues(secret, PKCS11Constants.CKA_VALUE)
                            .value();
                } finally {
                    token.destroyObject(secret);
                }
            } catch (TokenException e) {
                throw failure("agree on a secret", e);
            }
        }
    }
}
