#include "roost/crypto_psa.h"

#include <string.h>

enum {
    SECRET_SIZE = 32,
    POINT_SIZE = 65,
    UNCOMPRESSED = 4
};
/* The byte after the secret's place in the record says where the key is. */
enum {
    PLACE = SECRET_SIZE,
    IN_RECORD = 0,
    IN_PSA = 1
};

static psa_algorithm_t algorithm(const roost_psa_keys *keys) {
    return keys->randomized ? PSA_ALG_ECDSA(PSA_ALG_SHA_256) : PSA_ALG_DETERMINISTIC_ECDSA(PSA_ALG_SHA_256);
}

static psa_key_attributes_t describe(const roost_psa_keys *keys, psa_key_type_t type, psa_key_usage_t usage) {
    psa_key_attributes_t attributes = psa_key_attributes_init();
    psa_set_key_type(&attributes, type);
    psa_set_key_bits(&attributes, 256);
    psa_set_key_usage_flags(&attributes, usage);
    psa_set_key_algorithm(&attributes, algorithm(keys));
    return attributes;
}

static psa_key_attributes_t describe_pair(const roost_psa_keys *keys) {
    psa_key_attributes_t attributes =
        describe(keys, PSA_KEY_TYPE_ECC_KEY_PAIR(PSA_ECC_FAMILY_SECP_R1), PSA_KEY_USAGE_SIGN_HASH);
    if (keys->permit) {
        keys->permit(&attributes);
    }
    return attributes;
}

static bool import_secret(roost_psa_keys *keys, const uint8_t *secret) {
    psa_key_attributes_t attributes = describe_pair(keys);
    (void)psa_destroy_key(keys->imported);
    return psa_import_key(&attributes, secret, SECRET_SIZE, &keys->imported) == PSA_SUCCESS;
}

static bool generate(void *context, roost_key_type type, const uint8_t *seed, uint8_t *record) {
    roost_psa_keys *keys = context;
    if (type != ROOST_KEY_ES256 || psa_crypto_init() != PSA_SUCCESS) {
        return false;
    }
    if (keys->id == 0) {
        /* The import refuses the one seed in 2^32 that is no P-256 key, before it is stored. */
        memcpy(record, seed, SECRET_SIZE);
        return import_secret(keys, record);
    }
    psa_key_attributes_t attributes = describe_pair(keys);
    psa_set_key_id(&attributes, keys->id);
    psa_set_key_lifetime(&attributes, keys->lifetime ? keys->lifetime : PSA_KEY_LIFETIME_PERSISTENT);
    record[PLACE] = IN_PSA;
    /* If an old key survives this, the next call fails. */
    (void)psa_destroy_key(keys->id);
    psa_key_id_t made;
    return psa_generate_key(&attributes, &made) == PSA_SUCCESS;
}

static bool open_key(void *context, roost_key_type type, const uint8_t *record, roost_key *key) {
    roost_psa_keys *keys = context;
    if (type != ROOST_KEY_ES256 || psa_crypto_init() != PSA_SUCCESS ||
        record[PLACE] != (keys->id ? IN_PSA : IN_RECORD) || (keys->id == 0 && !import_secret(keys, record))) {
        return false;
    }
    *key = keys->id ? keys->id : keys->imported;
    return true;
}

static bool public_key(void *context, roost_key key, uint8_t *coordinates) {
    (void)context;
    uint8_t point[POINT_SIZE];
    size_t size;
    if (psa_export_public_key(key, point, sizeof point, &size) != PSA_SUCCESS || size != POINT_SIZE) {
        return false;
    }
    memcpy(coordinates, point + 1, POINT_SIZE - 1);
    return true;
}

static bool sha256(void *context, const uint8_t *message, size_t size, uint8_t *digest) {
    (void)context;
    size_t written;
    return psa_hash_compute(PSA_ALG_SHA_256, message, size, digest, ROOST_DIGEST_SIZE, &written) == PSA_SUCCESS;
}

static bool sign(void *context, roost_key key, const uint8_t *message, size_t size, uint8_t *signature) {
    uint8_t digest[ROOST_DIGEST_SIZE];
    size_t written;
    return sha256(context, message, size, digest) &&
           psa_sign_hash(key, algorithm(context), digest, sizeof digest, signature, ROOST_SIGNATURE_SIZE, &written) ==
               PSA_SUCCESS;
}

static bool verify(void *context, roost_key_type type, const uint8_t *coordinates, const uint8_t *message, size_t size,
                   const uint8_t *signature) {
    if (type != ROOST_KEY_ES256) {
        return false;
    }
    uint8_t point[POINT_SIZE] = {UNCOMPRESSED};
    memcpy(point + 1, coordinates, POINT_SIZE - 1);
    psa_key_attributes_t attributes =
        describe(context, PSA_KEY_TYPE_ECC_PUBLIC_KEY(PSA_ECC_FAMILY_SECP_R1), PSA_KEY_USAGE_VERIFY_HASH);
    uint8_t digest[ROOST_DIGEST_SIZE];
    psa_key_id_t signer;
    if (!sha256(context, message, size, digest) ||
        psa_import_key(&attributes, point, sizeof point, &signer) != PSA_SUCCESS) {
        return false;
    }
    psa_status_t status =
        psa_verify_hash(signer, algorithm(context), digest, sizeof digest, signature, ROOST_SIGNATURE_SIZE);
    (void)psa_destroy_key(signer);
    return status == PSA_SUCCESS;
}

const roost_crypto_ops roost_psa = {
    .signing_type = ROOST_KEY_ES256,
    .generate = generate,
    .open = open_key,
    .public_key = public_key,
    .sign = sign,
    .verify = verify,
    .sha256 = sha256,
};
