/* The library's only way to cryptography. It names private keys by handle, so they can stay in a secure element.
 *
 * Each table only ever gains members at its end, which may be NULL where their feature is not used. An implementation
 * returns false for a key type that it does not know.
 */
#ifndef ROOST_CRYPTO_H
#define ROOST_CRYPTO_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define ROOST_SEED_SIZE 32
#define ROOST_KEY_RECORD_SIZE 48
#define ROOST_SIGNATURE_SIZE 64
#define ROOST_DIGEST_SIZE 32

/* Stored in flash, so the numbers never change. */
typedef enum roost_key_type {
    ROOST_KEY_ED25519 = 1, /* a public key is 32 bytes */
    ROOST_KEY_ES256 = 2    /* a public key is x and y, and a signature r and s, of 32 bytes each */
} roost_key_type;

/* Means something only to the implementation that gave it. */
typedef uint32_t roost_key;

typedef struct roost_crypto_ops {
    /* The type of the device's key, and so of the gateway's. */
    roost_key_type signing_type;
    /* Makes a key in place of any earlier one of its type. `record` comes zeroed, and the library stores it for
     * `open`: the secret itself, a wrapped key, or the name of a slot. Hardware may ignore the seed. */
    bool (*generate)(void *context, roost_key_type type, const uint8_t *seed, uint8_t *record);
    bool (*open)(void *context, roost_key_type type, const uint8_t *record, roost_key *key);
    bool (*public_key)(void *context, roost_key key, uint8_t *public_key);
    /* Both take the whole message, not its digest. */
    bool (*sign)(void *context, roost_key key, const uint8_t *message, size_t size, uint8_t *signature);
    bool (*verify)(void *context, roost_key_type type, const uint8_t *public_key, const uint8_t *message, size_t size,
                   const uint8_t *signature);
    bool (*sha256)(void *context, const uint8_t *message, size_t size, uint8_t *digest);
} roost_crypto_ops;

/* What a negotiated session needs besides. It is a table of its own, so that other nodes link none of it. */
typedef struct roost_session_ops {
    /* Makes a key for one handshake, in place of the last such key: on P-256 beside an ES256 key, and on X25519
     * beside an Ed25519 key. Hardware may ignore the seed. */
    bool (*ephemeral)(void *context, const uint8_t *seed, roost_key *key, uint8_t *public_key);
    /* Destroys that key, if there is one. */
    void (*discard)(void *context);
    /* ECDH with that key, or with the device's own if it is ES256. On P-256 the peer is x and y, or x alone. False for
     * a discarded key, and for a peer that is off the curve or of small order. The secret has 32 bytes. */
    bool (*agree)(void *context, roost_key key, const uint8_t *peer, size_t size, uint8_t *secret);
    /* HMAC-SHA-256 under a key of 32 bytes. */
    bool (*hmac)(void *context, const uint8_t *key, const uint8_t *message, size_t size, uint8_t *digest);
    /* AES-128-CCM in place, with a nonce of 13 bytes. The tag of 8 follows the `size` bytes of data. */
    bool (*ccm)(void *context, bool encrypt, const uint8_t *key, const uint8_t *nonce, const uint8_t *aad,
                size_t aad_size, uint8_t *data, size_t size);
} roost_session_ops;

typedef struct roost_crypto {
    const roost_crypto_ops *ops;
    void *context;
    const roost_session_ops *session; /* optional; it shares the context */
} roost_crypto;

#endif
