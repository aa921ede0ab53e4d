/* COSE_Sign1 with the protocol's external AAD, built and checked in place. */
#include "record.h"

enum {
    SIGN1_TAG = CBOR_TAG | 18,
    FOUR_ITEMS = CBOR_ARRAY | 4,
    PARTIAL_IV = 6,
    GATEWAY_KEY = 1
};

/* An array of four and its first item, as CBOR. */
static const char SIGNATURE1[] = "\x84\x6aSignature1";
static const char ROOST1_AND_16_BYTES[] = "\x84\x66roost1\x50";
/* By key type: {1: -8} or {1: -7} as a byte string, and then an unprotected header up to its Partial IV. */
static const char HEADERS[2][7] = {"\x43\xa1\x01\x27\xa1\x06", "\x43\xa1\x01\x26\xa1\x06"};
enum {
    PROTECTED_SIZE = 4
};

static void put_long_path(roost_node *node, const char *path) {
    rst_put_string(node, "/ps/data/");
    /* roost_start has made sure of the room in a request, and RST_VERIFY_ROOM does in an answer. */
    roost_identity(node, (char *)node->out);
    node->out += ROOST_IDENTITY_TEXT_SIZE - 1;
    rst_put_string(node, path);
}

void rst_put_route(roost_node *node, const char *link, const char *path) {
    node->out = node->work;
    if (!node->paired) {
        put_long_path(node, path);
        return;
    }
    rst_put_string(node, "/s/");
    rst_put_string(node, node->handle);
    rst_put_string(node, link);
}

/* Writes the external AAD. The target is below the device's topics if there is no `base`. */
static void put_aad(roost_node *node, const char *base, const char *path, const uint64_t *number) {
    uint8_t *aad = node->out;
    rst_put_string(node, ROOST1_AND_16_BYTES);
    rst_put(node, node->identity, ROOST_IDENTITY_SIZE);
    uint8_t *target = node->out;
    if (base) {
        rst_put_string(node, base);
        rst_put_string(node, path);
    } else {
        put_long_path(node, path);
    }
    rst_wrap(node, CBOR_TEXT, target);
    rst_put_head(node, CBOR_UNSIGNED, *number);
    rst_wrap(node, CBOR_BYTES, aad);
}

uint8_t *rst_begin_request(roost_node *node, const char *path) {
    rst_put_byte(node, 0);
    node->envelope = node->out;
    rst_put_string(node, SIGNATURE1);
    rst_put(node, HEADERS[node->key_type - 1], PROTECTED_SIZE);
    put_aad(node, path ? NULL : (const char *)node->work, path ? path : "", &node->sequence);
    return node->out;
}

/* roost_start has made sure of the room. */
roost_status rst_sign_request(roost_node *node, uint8_t *payload) {
    const roost_crypto *crypto = node->config->crypto;
    rst_wrap(node, CBOR_BYTES, payload);
    size_t signed_size = (size_t)(node->out - node->envelope);
    rst_put_head(node, CBOR_BYTES, ROOST_SIGNATURE_SIZE);
    if (!crypto->ops->sign(crypto->context, node->key, node->envelope, signed_size, node->out)) {
        return ROOST_ERROR_CRYPTO;
    }
    size_t rest = (size_t)(node->out - payload) + ROOST_SIGNATURE_SIZE;

    /* The envelope's start is shorter than that of the signed bytes, which it overwrites. */
    unsigned width = rst_width(node->sequence);
    node->out = node->envelope;
    if (node->kind == RST_REGISTRATION) {
        rst_put_byte(node, SIGN1_TAG);
    } else if (node->unacknowledged <= UINT8_MAX) {
        width = 1;
    }
    rst_put_byte(node, FOUR_ITEMS);
    rst_put_string(node, HEADERS[node->key_type - 1]);
    rst_put_byte(node, CBOR_BYTES | width);
    rst_put_big_endian(node, width, node->sequence);
    rst_put(node, payload, rest);
    node->envelope_end = node->out;
    node->chance = node->out - ROOST_SIGNATURE_SIZE;
    return ROOST_OK;
}

/* The answer lies at least RST_VERIFY_ROOM past node->work, so nothing is overwritten before it is read. The key
 * decides the algorithm, so the protected header is only covered, not read. */
uint64_t rst_verify(roost_node *node) {
    bool pairing = node->kind == RST_REGISTRATION;
    node->out = node->work;
    rst_put_string(node, SIGNATURE1);
    if (!rst_take(node, 2) || (uint16_t)node->value != ((unsigned)SIGN1_TAG << 8 | FOUR_ITEMS)) {
        return 0;
    }
    const uint8_t *header = node->in;
    if (rst_read(node) != CBOR_BYTES) {
        return 0;
    }
    rst_put(node, header, (size_t)(node->in - header));
    uint64_t number = node->sequence;
    if (!pairing) {
        if (rst_find(node, PARTIAL_IV) != CBOR_BYTES) {
            return 0;
        }
        number = node->value;
    }
    put_aad(node, pairing ? "/rd/" : NULL, pairing ? node->handle : "/_command", &number);
    if (rst_unread(node) == 0 || (*node->in & 0xe0) != CBOR_MAP || !rst_skip(node) || rst_read(node) != CBOR_BYTES) {
        return 0;
    }
    rst_put_head(node, CBOR_BYTES, node->size);
    const uint8_t *payload = node->out;
    rst_put(node, node->content, node->size);
    if (rst_read(node) != CBOR_BYTES || node->size != ROOST_SIGNATURE_SIZE || rst_unread(node) > 0 ||
        node->out > (uint8_t *)node->record) {
        return 0;
    }
    const uint8_t *signature = node->content;
    node->in = payload;
    node->in_end = node->out;
    if (pairing && (rst_find(node, GATEWAY_KEY) != CBOR_BYTES || !rst_take_gateway_key(node))) {
        return 0;
    }
    const roost_crypto *crypto = node->config->crypto;
    size_t size = (size_t)(node->out - node->work);
    return crypto->ops->verify(crypto->context, node->key_type, node->gateway_key, node->work, size, signature) ? number
                                                                                                                : 0;
}
