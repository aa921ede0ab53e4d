#include "bearssl_p256.h"

#include <string.h>

static bool sha256(void *context, const uint8_t *message, size_t size, uint8_t *digest) {
    (void)context;
    br_sha256_context hash;
    br_sha256_init(&hash);
    br_sha256_update(&hash, message, size);
    br_sha256_out(&hash, digest);
    return true;
}

static bool generate(void *context, roost_key_type type, const uint8_t *seed, uint8_t *record) {
    (void)context;
    br_hmac_drbg_context generator;
    br_hmac_drbg_init(&generator, &br_sha256_vtable, seed, ROOST_SEED_SIZE);
    return type == ROOST_KEY_ES256 &&
           br_ec_keygen(&generator.vtable, CURVE, NULL, record, BR_EC_secp256r1) == SECRET_SIZE;
}

static bool open_key(void *context, roost_key_type type, const uint8_t *record, roost_key *key) {
    roost_bearssl_keys *keys = context;
    if (type != ROOST_KEY_ES256) {
        return false;
    }
    memcpy(keys->secret, record, SECRET_SIZE);
    br_ec_private_key secret = {BR_EC_secp256r1, keys->secret, SECRET_SIZE};
    *key = SIGNING_KEY;
    return br_ec_compute_pub(CURVE, NULL, keys->point, &secret) == POINT_SIZE;
}

static bool public_key(void *context, roost_key key, uint8_t *coordinates) {
    const roost_bearssl_keys *keys = context;
    memcpy(coordinates, keys->point + 1, POINT_SIZE - 1);
    return key == SIGNING_KEY;
}

static bool sign(void *context, roost_key key, const uint8_t *message, size_t size, uint8_t *signature) {
    roost_bearssl_keys *keys = context;
    br_ec_private_key secret = {BR_EC_secp256r1, keys->secret, SECRET_SIZE};
    uint8_t digest[ROOST_DIGEST_SIZE];
    return key == SIGNING_KEY && sha256(context, message, size, digest) &&
           br_ecdsa_i15_sign_raw(CURVE, &br_sha256_vtable, digest, &secret, signature) == ROOST_SIGNATURE_SIZE;
}

static bool verify(void *context, roost_key_type type, const uint8_t *coordinates, const uint8_t *message, size_t size,
                   const uint8_t *signature) {
    if (type != ROOST_KEY_ES256) {
        return false;
    }
    uint8_t point[POINT_SIZE] = {UNCOMPRESSED};
    memcpy(point + 1, coordinates, POINT_SIZE - 1);
    br_ec_public_key signer = {BR_EC_secp256r1, point, POINT_SIZE};
    uint8_t digest[ROOST_DIGEST_SIZE];
    return sha256(context, message, size, digest) &&
           br_ecdsa_i15_vrfy_raw(CURVE, digest, sizeof digest, &signer, signature, ROOST_SIGNATURE_SIZE) == 1;
}

const roost_crypto_ops roost_bearssl = {
    .signing_type = ROOST_KEY_ES256,
    .generate = generate,
    .open = open_key,
    .public_key = public_key,
    .sign = sign,
    .verify = verify,
    .sha256 = sha256,
};
