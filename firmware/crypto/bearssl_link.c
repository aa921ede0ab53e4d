/* The link's CCM* and RSA. A board's AES block reaches BearSSL's CCM as one more block cipher class. */
#include "../src/link/link.h"

#include <bearssl.h>
#include <string.h>

enum {
    BLOCK_SIZE = 16,
    LOG_BLOCK_SIZE = 4,
    /* CCM's flags for a counter block with a length of two bytes. */
    COUNTER_FLAGS = 1
};

typedef struct {
    const br_block_ctrcbc_class *vtable;
    const roost_aes *aes;
    const uint8_t *key;
} hooked_keys;

static void encrypt_block(const br_block_ctrcbc_class *const *context, uint8_t *block) {
    const hooked_keys *keys = (const hooked_keys *)context;
    keys->aes->encrypt(keys->aes->context, keys->key, block);
}

static void mask_block(uint8_t *block, const uint8_t *mask) {
    for (size_t i = 0; i < BLOCK_SIZE; i++) {
        block[i] ^= mask[i];
    }
}

/* BearSSL gives these four only whole blocks. */
static void run_counter(const br_block_ctrcbc_class *const *context, void *counter, void *data, size_t size) {
    for (size_t at = 0; at < size; at += BLOCK_SIZE) {
        uint8_t stream[BLOCK_SIZE];
        memcpy(stream, counter, BLOCK_SIZE);
        encrypt_block(context, stream);
        mask_block((uint8_t *)data + at, stream);
        for (size_t i = BLOCK_SIZE; i-- > 0 && ++((uint8_t *)counter)[i] == 0;) {
        }
    }
}

static void run_mac(const br_block_ctrcbc_class *const *context, void *mac, const void *data, size_t size) {
    for (size_t at = 0; at < size; at += BLOCK_SIZE) {
        mask_block(mac, (const uint8_t *)data + at);
        encrypt_block(context, mac);
    }
}

static void counter_then_mac(const br_block_ctrcbc_class *const *context, void *counter, void *mac, void *data,
                             size_t size) {
    run_counter(context, counter, data, size);
    run_mac(context, mac, data, size);
}

static void mac_then_counter(const br_block_ctrcbc_class *const *context, void *counter, void *mac, void *data,
                             size_t size) {
    run_mac(context, mac, data, size);
    run_counter(context, counter, data, size);
}

static const br_block_ctrcbc_class HOOKED = {
    .context_size = sizeof(hooked_keys),
    .block_size = BLOCK_SIZE,
    .log_block_size = LOG_BLOCK_SIZE,
    .encrypt = counter_then_mac,
    .decrypt = mac_then_counter,
    .ctr = run_counter,
    .mac = run_mac,
};

/* BearSSL's CCM insists on a tag. Without one, CCM* is its counter mode from block 1. */
static void run_without_tag(const br_block_ctrcbc_class **cipher, const uint8_t *nonce, uint8_t *data, size_t size) {
    uint8_t counter[BLOCK_SIZE] = {COUNTER_FLAGS, [BLOCK_SIZE - 1] = 1};
    uint8_t last[BLOCK_SIZE] = {0};
    size_t whole = size - size % BLOCK_SIZE;
    memcpy(counter + 1, nonce, RST_CCM_NONCE_SIZE);
    (*cipher)->ctr(cipher, counter, data, whole);
    memcpy(last, data + whole, size - whole);
    (*cipher)->ctr(cipher, counter, last, whole < size ? BLOCK_SIZE : 0);
    memcpy(data + whole, last, size - whole);
}

bool rst_ccm_star(const roost_aes *aes, bool encrypt, const uint8_t *key, const uint8_t *nonce, const uint8_t *aad,
                  size_t aad_size, uint8_t *data, size_t size, size_t tag_size) {
    hooked_keys hooked = {&HOOKED, aes, key};
    br_aes_ct_ctrcbc_keys software;
    const br_block_ctrcbc_class **cipher = &hooked.vtable;
    if (!aes) {
        br_aes_ct_ctrcbc_init(&software, key, RST_LINK_KEY_SIZE);
        cipher = &software.vtable;
    }
    if (tag_size == 0) {
        run_without_tag(cipher, nonce, data, size);
        return true;
    }
    br_ccm_context mode;
    br_ccm_init(&mode, cipher);
    if (!br_ccm_reset(&mode, nonce, RST_CCM_NONCE_SIZE, aad_size, size, tag_size)) {
        return false;
    }
    br_ccm_aad_inject(&mode, aad, aad_size);
    br_ccm_flip(&mode);
    br_ccm_run(&mode, encrypt, data, size);
    return encrypt ? br_ccm_get_tag(&mode, data + size) == tag_size : br_ccm_check_tag(&mode, data + size) == 1;
}

bool rst_rsa_encrypt(const uint8_t *modulus, const uint8_t *secret, const uint8_t *seed, uint8_t *ciphertext) {
    uint8_t exponent[] = {1, 0, 1};
    const br_rsa_public_key key = {(uint8_t *)modulus, RST_MODULUS_SIZE, exponent, sizeof exponent};
    br_hmac_drbg_context generator;
    br_hmac_drbg_init(&generator, &br_sha256_vtable, seed, ROOST_SEED_SIZE);
    return br_rsa_i15_oaep_encrypt(&generator.vtable, &br_sha256_vtable, "", 0, &key, ciphertext, RST_MODULUS_SIZE,
                                   secret, ROOST_DIGEST_SIZE) == RST_MODULUS_SIZE;
}
