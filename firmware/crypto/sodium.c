#include "roost/crypto_sodium.h"

#include <sodium/crypto_hash_sha256.h>
#include <sodium/crypto_sign_ed25519.h>
#include <string.h>

enum {
    SIGNING_KEY = 1
};

static bool generate(void *context, roost_key_type type, const uint8_t *seed, uint8_t *record) {
    (void)context;
    memcpy(record, seed, crypto_sign_ed25519_SEEDBYTES);
    return type == ROOST_KEY_ED25519;
}

static bool open_key(void *context, roost_key_type type, const uint8_t *record, roost_key *key) {
    roost_sodium_keys *keys = context;
    uint8_t unused[crypto_sign_ed25519_PUBLICKEYBYTES];
    *key = SIGNING_KEY;
    return type == ROOST_KEY_ED25519 && crypto_sign_ed25519_seed_keypair(unused, keys->pair, record) == 0;
}

static bool public_key(void *context, roost_key key, uint8_t *point) {
    const roost_sodium_keys *keys = context;
    return key == SIGNING_KEY && crypto_sign_ed25519_sk_to_pk(point, keys->pair) == 0;
}

static bool sign(void *context, roost_key key, const uint8_t *message, size_t size, uint8_t *signature) {
    const roost_sodium_keys *keys = context;
    return key == SIGNING_KEY && crypto_sign_ed25519_detached(signature, NULL, message, size, keys->pair) == 0;
}

static bool verify(void *context, roost_key_type type, const uint8_t *point, const uint8_t *message, size_t size,
                   const uint8_t *signature) {
    (void)context;
    return type == ROOST_KEY_ED25519 && crypto_sign_ed25519_verify_detached(signature, message, size, point) == 0;
}

static bool sha256(void *context, const uint8_t *message, size_t size, uint8_t *digest) {
    (void)context;
    return crypto_hash_sha256(digest, message, size) == 0;
}

const roost_crypto_ops roost_sodium = {
    .signing_type = ROOST_KEY_ED25519,
    .generate = generate,
    .open = open_key,
    .public_key = public_key,
    .sign = sign,
    .verify = verify,
    .sha256 = sha256,
};
