/* The library's only way to cryptography. It names private keys by handle, so they can stay in a secure element.
 *
 * The table only ever gains members at its end, which may be NULL where their feature is not used. An implementation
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

typedef struct roost_crypto {
    const roost_crypto_ops *ops;
    void *context;
} roost_crypto;

#endif
