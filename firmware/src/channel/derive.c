/* What EDHOC and OSCORE share: HKDF (RFC 5869) over the cryptography's HMAC, and COSE's additional data. */
#include "channel.h"

#include <string.h>

static const char ENCRYPT0_AND_NO_HEADER[] = "\x83\x68"
                                             "Encrypt0\x40";

void rst_put_bytes(roost_node *node, const uint8_t *bytes, size_t size) {
    rst_put_head(node, CBOR_BYTES, size);
    rst_put(node, bytes, size);
}

void rst_put_zeros(roost_node *node, size_t size) {
    while (size--) {
        rst_put_byte(node, 0);
    }
}

bool rst_extract(const roost_node *node, const uint8_t *salt, const uint8_t *secret, size_t size, uint8_t *key) {
    const roost_crypto *crypto = node->config->crypto;
    return crypto->session->hmac(crypto->context, salt, secret, size, key);
}

/* Before the info lie the block being made, and the one before it. */
uint8_t *rst_begin_info(roost_node *node) {
    uint8_t *begun = node->out;
    rst_put_zeros(node, (size_t)2 * ROOST_DIGEST_SIZE);
    return begun;
}

bool rst_expand(roost_node *node, uint8_t *begun, const uint8_t *key, uint8_t *output, size_t size, bool mask) {
    const roost_crypto *crypto = node->config->crypto;
    uint8_t *counter = node->out;
    rst_put_byte(node, 0);
    if (rst_overflowed(node)) {
        return false;
    }
    uint8_t *block = begun;
    uint8_t *previous = begun + ROOST_DIGEST_SIZE;
    bool made = true;
    for (size_t i = 0; made && i < size; i++) {
        if (i % ROOST_DIGEST_SIZE == 0) {
            const uint8_t *input = i == 0 ? previous + ROOST_DIGEST_SIZE : previous;
            memcpy(previous, block, ROOST_DIGEST_SIZE);
            ++*counter;
            made = crypto->session->hmac(crypto->context, key, input, (size_t)(node->out - input), block);
        }
        output[i] = (uint8_t)((mask ? output[i] : 0) ^ block[i % ROOST_DIGEST_SIZE]);
    }
    memset(begun, 0, (size_t)2 * ROOST_DIGEST_SIZE);
    node->out = begun;
    return made;
}

void rst_begin_aad(roost_node *node) {
    rst_put_string(node, ENCRYPT0_AND_NO_HEADER);
}
