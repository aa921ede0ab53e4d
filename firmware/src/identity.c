/* The device's key: making it, loading it, and its public forms. */
#include "record.h"

#include <string.h>

enum { COORDINATE = 32, PREFIX = 8, Y_PREFIX = 3, FEWEST_DISTINCT_BYTES = 16 };

/* P up to x, and between x and y. */
static const uint8_t ED25519_PREFIX[PREFIX] = {0xa3, 0x01, 0x01, 0x20, 0x06, 0x21, 0x58, COORDINATE};
static const uint8_t ES256_PREFIX[PREFIX] = {0xa4, 0x01, 0x02, 0x20, 0x01, 0x21, 0x58, COORDINATE};
static const uint8_t BEFORE_Y[Y_PREFIX] = {0x22, 0x58, COORDINATE};

size_t roost_public_key(const roost_node *node, uint8_t *key) {
    const roost_crypto *crypto = node->config->crypto;
    if (!crypto->ops->public_key(crypto->context, node->key, key + PREFIX)) {
        return 0;
    }
    if (rst_key_type(node) == ROOST_KEY_ED25519) {
        memcpy(key, ED25519_PREFIX, PREFIX);
        return PREFIX + COORDINATE;
    }
    uint8_t *after_x = key + PREFIX + COORDINATE;
    memcpy(key, ES256_PREFIX, PREFIX);
    memmove(after_x + Y_PREFIX, after_x, COORDINATE);
    memcpy(after_x, BEFORE_Y, Y_PREFIX);
    return ROOST_PUBLIC_KEY_MAX;
}

bool rst_parse_public_key(const roost_node *node, const rst_span *encoded, uint8_t *raw) {
    bool has_y = rst_key_type(node) == ROOST_KEY_ES256;
    if (rst_size(*encoded) != (has_y ? ROOST_PUBLIC_KEY_MAX : PREFIX + COORDINATE) ||
        memcmp(encoded->at, has_y ? ES256_PREFIX : ED25519_PREFIX, PREFIX) != 0) {
        return false;
    }
    memcpy(raw, encoded->at + PREFIX, COORDINATE);
    memcpy(raw + COORDINATE, encoded->end - COORDINATE, COORDINATE);
    return !has_y || memcmp(encoded->at + PREFIX + COORDINATE, BEFORE_Y, Y_PREFIX) == 0;
}

void roost_identity(const roost_node *node, char *text) {
    rst_writer out = {(uint8_t *)text, (uint8_t *)text + ROOST_IDENTITY_TEXT_SIZE};
    rst_put_hex(&out, node->identity, ROOST_IDENTITY_SIZE);
    rst_put_byte(&out, 0);
}

/* No test can prove a source good. This one catches a stub, a stuck generator and a floating pin. */
static bool draw_seed(const roost_random *random, uint8_t *seed) {
    uint8_t *second = seed + ROOST_SEED_SIZE;
    if (!random || !random->fill || !random->fill(random->context, seed, ROOST_SEED_SIZE) ||
        !random->fill(random->context, second, ROOST_SEED_SIZE)) {
        return false;
    }
    unsigned distinct = 0;
    unsigned unchanged = 0;
    for (unsigned i = 0; i < ROOST_SEED_SIZE; i++) {
        unsigned repeated = 0;
        for (unsigned earlier = 0; earlier < i; earlier++) {
            repeated |= seed[earlier] == seed[i];
        }
        distinct += !repeated;
        unchanged += seed[i] == second[i];
    }
    return distinct >= FEWEST_DISTINCT_BYTES && unchanged < ROOST_SEED_SIZE / 2;
}

/* Each commit erases a bank, so the two leave no trace of the old key. The first, which has no key, also keeps a power
 * cut from joining a secure element's new key to the old record. */
static roost_status replace_key(roost_node *node, const uint8_t *seed) {
    const roost_crypto *crypto = node->config->crypto;
    rst_record *record = rst_record_of(node);
    memset(&record->key_type, 0, sizeof *record - offsetof(rst_record, key_type));
    if (!rst_commit(node, true) || !rst_load(node)) {
        return ROOST_ERROR_STORAGE;
    }
    if (!crypto->ops->generate(crypto->context, rst_key_type(node), seed, record->key)) {
        return ROOST_ERROR_CRYPTO;
    }
    record->key_type = (uint8_t)rst_key_type(node);
    return rst_commit(node, true) && rst_load(node) ? ROOST_OK : ROOST_ERROR_STORAGE;
}

static roost_status open_key(roost_node *node, bool renew) {
    const roost_crypto *crypto = node->config->crypto;
    const rst_record *record = rst_record_of(node);
    unsigned damaged;
    roost_status status = rst_scan(node, &damaged);
    if (renew ? status != ROOST_ERROR_STORAGE : status == ROOST_OK && record->key_type == RST_NO_KEY) {
        uint8_t *seed = rst_queue(node);
        status = draw_seed(node->config->random, seed) ? replace_key(node, seed) : ROOST_ERROR_RANDOM;
        memset(seed, 0, (size_t)2 * ROOST_SEED_SIZE);
        damaged = 0;
    }
    if (status != ROOST_OK) {
        return status;
    }
    if (record->key_type != rst_key_type(node)) {
        return ROOST_ERROR_KEY_TYPE;
    }
    /* A damaged slot may have been a reservation that was used and has since decayed. */
    node->sequence = rst_big_endian(record->reserved_until, 8) + (uint64_t)damaged * RST_RESERVATION;
    node->command.id = rst_big_endian(record->command, 8);
    node->outcome = record->outcome;
    return crypto->ops->open(crypto->context, rst_key_type(node), record->key, &node->key) ? ROOST_OK
                                                                                           : ROOST_ERROR_CRYPTO;
}

roost_status rst_load_identity(roost_node *node, bool renew) {
    roost_status status = open_key(node, renew);
    rst_forget(node);
    if (status != ROOST_OK) {
        return status;
    }
    const roost_config *config = node->config;
    uint8_t *digest = rst_queue(node);
    uint8_t *hashed = digest + ROOST_DIGEST_SIZE;
    size_t key_size = roost_public_key(node, hashed);
    rst_writer out = {hashed + key_size, node->end};
    if (config->other_size > 0) {
        rst_put(&out, config->other, config->other_size);
    }
    if (rst_overflowed(&out)) {
        return ROOST_ERROR_MEMORY;
    }
    if (key_size == 0 ||
        !config->crypto->ops->sha256(config->crypto->context, hashed, (size_t)(out.at - hashed), digest)) {
        return ROOST_ERROR_CRYPTO;
    }
    memcpy(node->identity, digest, ROOST_IDENTITY_SIZE);
    node->jitter = digest[0];
    return ROOST_OK;
}
