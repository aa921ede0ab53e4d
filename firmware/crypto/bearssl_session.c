#include "bearssl_p256.h"

#include <string.h>

enum {
    COORDINATE_SIZE = 32,
    AES_KEY_SIZE = 16,
    NONCE_SIZE = 13,
    TAG_SIZE = 8
};

/* P-256 is y^2 = x^3 - 3x + b modulo p. */
static const uint8_t P[COORDINATE_SIZE] = {0xff, 0xff, 0xff, 0xff, 0x00, 0x00, 0x00, 0x01, 0x00, 0x00, 0x00,
                                           0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0xff, 0xff,
                                           0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff};
static const uint8_t MINUS_B[COORDINATE_SIZE] = {0xa5, 0x39, 0xca, 0x26, 0x55, 0xc5, 0x6c, 0x19, 0x4c, 0x14, 0x42,
                                                 0xaa, 0x89, 0x67, 0x79, 0x43, 0x9a, 0xe2, 0xf9, 0x50, 0x33, 0xac,
                                                 0x4f, 0x09, 0xc4, 0x31, 0xc3, 0xc1, 0xd8, 0x2d, 0x9f, 0xb4};
/* (p + 1) / 4, the exponent that gives a square root. */
static const uint8_t ROOT[COORDINATE_SIZE] = {0x3f, 0xff, 0xff, 0xff, 0xc0, 0x00, 0x00, 0x00, 0x40, 0x00, 0x00,
                                              0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x40, 0x00,
                                              0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00, 0x00};

/* RSA's public operation is the only modular power that BearSSL offers. It refuses a number that is not below p. */
static bool to_power(uint8_t *number, const uint8_t *exponent, size_t size) {
    const br_rsa_public_key power = {(uint8_t *)P, sizeof P, (uint8_t *)exponent, size};
    return br_rsa_i15_public(number, COORDINATE_SIZE, &power) == 1;
}

/* Adds with a sign of 1 or -1, and returns whether that carried or borrowed. */
static bool add(uint8_t *number, int sign, const uint8_t *other) {
    int carry = 0;
    for (size_t i = COORDINATE_SIZE; i-- > 0;) {
        int sum = number[i] + sign * other[i] + carry;
        number[i] = (uint8_t)sum;
        carry = (sum - number[i]) / 256;
    }
    return carry != 0;
}

static void subtract(uint8_t *number, const uint8_t *other) {
    if (add(number, -1, other)) {
        add(number, 1, P);
    }
}

/* BearSSL reads no compressed points. All of this is public, and the multiplication refuses a result off the curve. */
static bool find_y(const uint8_t *x, uint8_t *y) {
    static const uint8_t cube = 3;
    memcpy(y, x, COORDINATE_SIZE);
    if (!to_power(y, &cube, 1)) {
        return false;
    }
    for (int i = 0; i < 3; i++) {
        subtract(y, x);
    }
    subtract(y, MINUS_B);
    return to_power(y, ROOT, sizeof ROOT);
}

static bool ephemeral(void *context, const uint8_t *seed, roost_key *key, uint8_t *coordinates) {
    roost_bearssl_keys *keys = context;
    uint8_t point[POINT_SIZE];
    *key = EPHEMERAL_KEY;
    if (!roost_bearssl.generate(context, ROOST_KEY_ES256, seed, keys->ephemeral) ||
        CURVE->mulgen(point, keys->ephemeral, SECRET_SIZE, BR_EC_secp256r1) != POINT_SIZE) {
        return false;
    }
    memcpy(coordinates, point + 1, POINT_SIZE - 1);
    return true;
}

static void discard(void *context) {
    roost_bearssl_keys *keys = context;
    memset(keys->ephemeral, 0, sizeof keys->ephemeral);
}

/* BearSSL would multiply by zero, and give a secret that everyone knows. */
static bool is_discarded(const uint8_t *scalar) {
    unsigned bits = 0;
    for (size_t i = 0; i < SECRET_SIZE; i++) {
        bits |= scalar[i];
    }
    return bits == 0;
}

static bool agree(void *context, roost_key key, const uint8_t *peer, size_t size, uint8_t *secret) {
    const roost_bearssl_keys *keys = context;
    uint8_t point[POINT_SIZE] = {UNCOMPRESSED};
    const uint8_t *scalar = key == SIGNING_KEY ? keys->secret : keys->ephemeral;
    if ((size != COORDINATE_SIZE && size != POINT_SIZE - 1) || is_discarded(scalar)) {
        return false;
    }
    memcpy(point + 1, peer, size);
    if ((size == COORDINATE_SIZE && !find_y(peer, point + 1 + COORDINATE_SIZE)) ||
        CURVE->mul(point, POINT_SIZE, scalar, SECRET_SIZE, BR_EC_secp256r1) != 1) {
        return false;
    }
    memcpy(secret, point + 1, COORDINATE_SIZE);
    return true;
}

static bool hmac(void *context, const uint8_t *key, const uint8_t *message, size_t size, uint8_t *digest) {
    (void)context;
    br_hmac_key_context prepared;
    br_hmac_context mac;
    br_hmac_key_init(&prepared, &br_sha256_vtable, key, ROOST_DIGEST_SIZE);
    br_hmac_init(&mac, &prepared, 0);
    br_hmac_update(&mac, message, size);
    return br_hmac_out(&mac, digest) == ROOST_DIGEST_SIZE;
}

static bool ccm(void *context, bool encrypt, const uint8_t *key, const uint8_t *nonce, const uint8_t *aad,
                size_t aad_size, uint8_t *data, size_t size) {
    (void)context;
    br_aes_ct_ctrcbc_keys aes;
    br_ccm_context mode;
    br_aes_ct_ctrcbc_init(&aes, key, AES_KEY_SIZE);
    br_ccm_init(&mode, &aes.vtable);
    if (!br_ccm_reset(&mode, nonce, NONCE_SIZE, aad_size, size, TAG_SIZE)) {
        return false;
    }
    br_ccm_aad_inject(&mode, aad, aad_size);
    br_ccm_flip(&mode);
    br_ccm_run(&mode, encrypt, data, size);
    return encrypt ? br_ccm_get_tag(&mode, data + size) == TAG_SIZE : br_ccm_check_tag(&mode, data + size) == 1;
}

const roost_session_ops roost_bearssl_session = {
    .ephemeral = ephemeral,
    .discard = discard,
    .agree = agree,
    .hmac = hmac,
    .ccm = ccm,
};
