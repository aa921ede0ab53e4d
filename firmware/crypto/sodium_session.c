/* Enough for a radio link. libsodium has no AES-CCM and no P-256, so it cannot serve a channel. */
#include "roost/crypto_sodium.h"

#include <sodium/crypto_auth_hmacsha256.h>
#include <sodium/crypto_scalarmult_curve25519.h>
#include <string.h>

enum {
    EPHEMERAL_KEY = 2
};

static bool ephemeral(void *context, const uint8_t *seed, roost_key *key, uint8_t *point) {
    roost_sodium_keys *keys = context;
    memcpy(keys->ephemeral, seed, sizeof keys->ephemeral);
    *key = EPHEMERAL_KEY;
    return crypto_scalarmult_curve25519_base(point, keys->ephemeral) == 0;
}

static void discard(void *context) {
    roost_sodium_keys *keys = context;
    memset(keys->ephemeral, 0, sizeof keys->ephemeral);
}

static bool agree(void *context, roost_key key, const uint8_t *peer, size_t size, uint8_t *secret) {
    const roost_sodium_keys *keys = context;
    /* A discarded key is all zeros, which X25519 would clamp into a key that everyone knows. */
    unsigned bits = 0;
    for (size_t i = 0; i < sizeof keys->ephemeral; i++) {
        bits |= keys->ephemeral[i];
    }
    return key == EPHEMERAL_KEY && bits != 0 && size == crypto_scalarmult_curve25519_BYTES &&
           crypto_scalarmult_curve25519(secret, keys->ephemeral, peer) == 0;
}

static bool hmac(void *context, const uint8_t *key, const uint8_t *message, size_t size, uint8_t *digest) {
    (void)context;
    return crypto_auth_hmacsha256(digest, message, size, key) == 0;
}

const roost_session_ops roost_sodium_session = {
    .ephemeral = ephemeral, .discard = discard, .agree = agree, .hmac = hmac};
