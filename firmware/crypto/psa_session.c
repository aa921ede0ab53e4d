#include "roost/crypto_psa.h"

#include <mbedtls/ecp.h>
#include <string.h>

enum {
    COORDINATE_SIZE = 32,
    POINT_SIZE = 65,
    UNCOMPRESSED = 4,
    AES_KEY_SIZE = 16,
    NONCE_SIZE = 13,
    TAG_SIZE = 8
};

#define HMAC PSA_ALG_HMAC(PSA_ALG_SHA_256)
#define CCM PSA_ALG_AEAD_WITH_SHORTENED_TAG(PSA_ALG_CCM, TAG_SIZE)

/* PSA gives a key one algorithm. The second is Mbed TLS's addition. */
void roost_psa_permit_agreement(psa_key_attributes_t *attributes) {
    psa_set_key_usage_flags(attributes, psa_get_key_usage_flags(attributes) | PSA_KEY_USAGE_DERIVE);
    psa_set_key_enrollment_algorithm(attributes, PSA_ALG_ECDH);
}

static psa_key_attributes_t describe(psa_key_type_t type, psa_key_usage_t usage, psa_algorithm_t algorithm) {
    psa_key_attributes_t attributes = psa_key_attributes_init();
    psa_set_key_type(&attributes, type);
    psa_set_key_usage_flags(&attributes, usage);
    psa_set_key_algorithm(&attributes, algorithm);
    return attributes;
}

static void discard(void *context) {
    roost_psa_keys *keys = context;
    (void)psa_destroy_key(keys->ephemeral);
    keys->ephemeral = 0;
}

static bool ephemeral(void *context, const uint8_t *seed, roost_key *key, uint8_t *coordinates) {
    (void)seed;
    roost_psa_keys *keys = context;
    psa_key_attributes_t attributes =
        describe(PSA_KEY_TYPE_ECC_KEY_PAIR(PSA_ECC_FAMILY_SECP_R1), PSA_KEY_USAGE_DERIVE, PSA_ALG_ECDH);
    psa_set_key_bits(&attributes, 256);
    discard(context);
    if (psa_generate_key(&attributes, &keys->ephemeral) != PSA_SUCCESS) {
        return false;
    }
    *key = keys->ephemeral;
    return roost_psa.public_key(context, *key, coordinates);
}

/* PSA reads no compressed points. This is (x^3 - 3x + b)^((p + 1) / 4), of public numbers, and the agreement refuses a
 * result off the curve. */
static bool find_y(const uint8_t *x_bytes, uint8_t *y_bytes) {
    mbedtls_ecp_group curve;
    mbedtls_mpi x;
    mbedtls_mpi y;
    mbedtls_mpi square;
    mbedtls_mpi root;
    mbedtls_ecp_group_init(&curve);
    mbedtls_mpi_init(&x);
    mbedtls_mpi_init(&y);
    mbedtls_mpi_init(&square);
    mbedtls_mpi_init(&root);
    bool failed = mbedtls_ecp_group_load(&curve, MBEDTLS_ECP_DP_SECP256R1) ||
                  mbedtls_mpi_read_binary(&x, x_bytes, COORDINATE_SIZE) || mbedtls_mpi_mul_mpi(&square, &x, &x) ||
                  mbedtls_mpi_sub_int(&square, &square, 3) || mbedtls_mpi_mul_mpi(&square, &square, &x) ||
                  mbedtls_mpi_add_mpi(&square, &square, &curve.B) || mbedtls_mpi_mod_mpi(&square, &square, &curve.P) ||
                  mbedtls_mpi_add_int(&root, &curve.P, 1) || mbedtls_mpi_shift_r(&root, 2) ||
                  mbedtls_mpi_exp_mod(&y, &square, &root, &curve.P, NULL) ||
                  mbedtls_mpi_write_binary(&y, y_bytes, COORDINATE_SIZE);
    mbedtls_mpi_free(&root);
    mbedtls_mpi_free(&square);
    mbedtls_mpi_free(&y);
    mbedtls_mpi_free(&x);
    mbedtls_ecp_group_free(&curve);
    return !failed;
}

static bool agree(void *context, roost_key key, const uint8_t *peer, size_t size, uint8_t *secret) {
    (void)context;
    uint8_t point[POINT_SIZE] = {UNCOMPRESSED};
    size_t written;
    if (size != COORDINATE_SIZE && size != POINT_SIZE - 1) {
        return false;
    }
    memcpy(point + 1, peer, size);
    return (size > COORDINATE_SIZE || find_y(peer, point + 1 + COORDINATE_SIZE)) &&
           psa_raw_key_agreement(PSA_ALG_ECDH, key, point, sizeof point, secret, COORDINATE_SIZE, &written) ==
               PSA_SUCCESS;
}

static bool hmac(void *context, const uint8_t *key, const uint8_t *message, size_t size, uint8_t *digest) {
    (void)context;
    psa_key_attributes_t attributes = describe(PSA_KEY_TYPE_HMAC, PSA_KEY_USAGE_SIGN_HASH, HMAC);
    psa_key_id_t imported;
    size_t written;
    if (psa_import_key(&attributes, key, ROOST_DIGEST_SIZE, &imported) != PSA_SUCCESS) {
        return false;
    }
    psa_status_t status = psa_mac_compute(imported, HMAC, message, size, digest, ROOST_DIGEST_SIZE, &written);
    (void)psa_destroy_key(imported);
    return status == PSA_SUCCESS;
}

static bool ccm(void *context, bool encrypt, const uint8_t *key, const uint8_t *nonce, const uint8_t *aad,
                size_t aad_size, uint8_t *data, size_t size) {
    (void)context;
    psa_key_attributes_t attributes = describe(PSA_KEY_TYPE_AES, PSA_KEY_USAGE_ENCRYPT | PSA_KEY_USAGE_DECRYPT, CCM);
    psa_key_id_t imported;
    size_t written;
    if (psa_import_key(&attributes, key, AES_KEY_SIZE, &imported) != PSA_SUCCESS) {
        return false;
    }
    psa_status_t status = encrypt ? psa_aead_encrypt(imported, CCM, nonce, NONCE_SIZE, aad, aad_size, data, size, data,
                                                     size + TAG_SIZE, &written)
                                  : psa_aead_decrypt(imported, CCM, nonce, NONCE_SIZE, aad, aad_size, data,
                                                     size + TAG_SIZE, data, size, &written);
    (void)psa_destroy_key(imported);
    return status == PSA_SUCCESS;
}

const roost_session_ops roost_psa_session = {
    .ephemeral = ephemeral,
    .discard = discard,
    .agree = agree,
    .hmac = hmac,
    .ccm = ccm,
};
