/* The device's key: making it, loading it, and its public forms. */
#include "record.h"

#include <string.h>

enum {
    COORDINATE = 32,
    PREFIX = 8,
    Y_PREFIX = 3,
    FEWEST_CHANGES = 24
};

/* P up to x, by key type, and between x and y. */
static const uint8_t PREFIXES[2][PREFIX] = {{0xa3, 0x01, 0x01, 0x20, 0x06, 0x21, 0x58, COORDINATE},
                                            {0xa4, 0x01, 0x02, 0x20, 0x01, 0x21, 0x58, COORDINATE}};
static const uint8_t BEFORE_Y[Y_PREFIX] = {0x22, 0x58, COORDINATE};

static size_t public_key_size(const roost_node *node) {
    return node->key_type == ROOST_KEY_ED25519 ? PREFIX + COORDINATE : ROOST_PUBLIC_KEY_MAX;
}

size_t roost_public_key(const roost_node *node, uint8_t *key) {
    const roost_crypto *crypto = node->config->crypto;
    if (!crypto->ops->public_key(crypto->context, node->key, key + PREFIX)) {
        return 0;
    }
    uint8_t *after_x = key + PREFIX + COORDINATE;
    memmove(key, PREFIXES[node->key_type - 1], PREFIX);
    memmove(after_x + Y_PREFIX, after_x, COORDINATE);
    memcpy(after_x, BEFORE_Y, Y_PREFIX);
    return public_key_size(node);
}

/* The rest of its form needs no check: only a P that hashes to the trusted identity is ever believed. */
bool rst_take_gateway_key(roost_node *node) {
    if (node->size != public_key_size(node)) {
        return false;
    }
    memmove(node->gateway_key, node->content + PREFIX, COORDINATE);
    memmove(node->gateway_key + COORDINATE, node->content + node->size - COORDINATE, COORDINATE);
    return true;
}

char *roost_identity(const roost_node *node, char *text) {
    for (size_t i = 0; i < ROOST_IDENTITY_TEXT_SIZE - 1; i++) {
        unsigned digit = i % 2 ? node->identity[i / 2] & 15U : node->identity[i / 2] >> 4U;
        text[i] = (char)(digit < 10 ? '0' + digit : 'a' + digit - 10);
    }
    text[ROOST_IDENTITY_TEXT_SIZE - 1] = 0;
    return text;
}

bool rst_hash(const roost_node *node, const uint8_t *data, size_t size, uint8_t *digest) {
    const roost_crypto *crypto = node->config->crypto;
    return crypto->ops->sha256(crypto->context, data, size, digest);
}

/* No test can prove a source good. This one catches a stub, a stuck generator, and a fixed seed used for each call. */
bool rst_draw_seed(const roost_random *random, uint8_t *seed) {
    uint8_t *second = seed + ROOST_SEED_SIZE;
    if (!random || !random->fill(random->context, seed, ROOST_SEED_SIZE) ||
        !random->fill(random->context, second, ROOST_SEED_SIZE)) {
        return false;
    }
    unsigned changes = 0;
    for (unsigned i = 0; i < ROOST_SEED_SIZE; i++) {
        changes += seed[i] != seed[i + 1] && seed[i] != second[i];
    }
    return changes >= FEWEST_CHANGES;
}

static bool commit_to_other_bank(roost_node *node) {
    node->next_slot = 0;
    return rst_commit(node) && rst_load(node);
}

/* Each commit erases a bank, so the two leave no trace of the old key. The first, which has no key, also keeps a power
 * cut from joining a secure element's new key to the old record. */
static roost_status replace_key(roost_node *node, const uint8_t *seed) {
    const roost_crypto *crypto = node->config->crypto;
    rst_forget(node);
    node->sequence = 0;
    if (!commit_to_other_bank(node)) {
        return ROOST_ERROR_STORAGE;
    }
    if (!crypto->ops->generate(crypto->context, node->key_type, seed, node->record->key)) {
        return ROOST_ERROR_CRYPTO;
    }
    node->record->key_type = node->key_type;
    return commit_to_other_bank(node) ? ROOST_OK : ROOST_ERROR_STORAGE;
}

static roost_status open_key(roost_node *node, bool renew) {
    const roost_crypto *crypto = node->config->crypto;
    const rst_record *record = node->record;
    roost_status status = rst_scan(node);
    if (renew ? status != ROOST_ERROR_STORAGE : status == ROOST_OK && record->key_type == RST_NO_KEY) {
        uint8_t *seed = rst_queue(node);
        status = rst_draw_seed(node->config->random, seed) ? replace_key(node, seed) : ROOST_ERROR_RANDOM;
        memset(seed, 0, (size_t)2 * ROOST_SEED_SIZE);
    }
    if (status != ROOST_OK) {
        return status;
    }
    if (record->key_type != node->key_type) {
        return ROOST_ERROR_KEY_TYPE;
    }
    node->command.id = record->command;
    node->outcome = record->outcome;
    return crypto->ops->open(crypto->context, node->key_type, record->key, &node->key) ? ROOST_OK : ROOST_ERROR_CRYPTO;
}

roost_status rst_load_identity(roost_node *node, bool renew) {
    roost_status status = open_key(node, renew);
    rst_forget(node);
    if (status != ROOST_OK) {
        return status;
    }
    uint8_t *digest = node->gateway_key; /* free until the first answer */
    uint8_t *hashed = rst_queue(node);
    size_t key_size = roost_public_key(node, hashed);
    node->out = hashed + key_size;
    rst_put(node, node->config->other, node->config->other_size);
    if (key_size == 0 || !rst_hash(node, hashed, (size_t)(node->out - hashed), digest)) {
        return ROOST_ERROR_CRYPTO;
    }
    memmove(node->identity, digest, ROOST_IDENTITY_SIZE);
    return ROOST_OK;
}
