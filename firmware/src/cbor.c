/* As much of CBOR as the protocol uses. */
#include "node.h"

#include <string.h>

enum {
    EIGHT_BYTES_FOLLOW = 27
};

void rst_put_head(roost_node *node, unsigned major, uint64_t value) {
    unsigned info = (unsigned)value;
    unsigned size = 0;
    if (value >= CBOR_ONE_BYTE_FOLLOWS) {
        for (info = CBOR_ONE_BYTE_FOLLOWS, size = 1; size < rst_width(value); size *= 2) {
            info++;
        }
    }
    rst_put_byte(node, major | info);
    rst_put_big_endian(node, size, value);
}

void rst_put_integer(roost_node *node, int64_t value) {
    rst_put_head(node, value < 0 ? CBOR_NEGATIVE : CBOR_UNSIGNED, value < 0 ? ~(uint64_t)value : (uint64_t)value);
}

void rst_put_number_member(roost_node *node, unsigned key, int64_t value) {
    rst_put_byte(node, key);
    rst_put_integer(node, value);
}

void rst_put_text_member(roost_node *node, unsigned key, const char *text) {
    if (text) {
        rst_put_byte(node, key);
        uint8_t *start = node->out;
        rst_put_string(node, text);
        rst_wrap(node, CBOR_TEXT, start);
    }
}

void rst_wrap(roost_node *node, unsigned major, uint8_t *start) {
    size_t size = (size_t)(node->out - start);
    /* The first head only measures. */
    rst_put_head(node, major, size);
    if (!rst_overflowed(node)) {
        memmove(node->out - size, start, size);
        node->out = start;
        rst_put_head(node, major, size);
        node->out += size;
    }
}

int rst_read(roost_node *node) {
    if (!rst_take(node, 1)) {
        return CBOR_INVALID;
    }
    node->initial = (uint8_t)node->value;
    int major = node->initial & 0xe0;
    unsigned info = node->initial & 0x1fU;
    node->value = info;
    if (info > EIGHT_BYTES_FOLLOW ||
        (info >= CBOR_ONE_BYTE_FOLLOWS && !rst_take(node, (size_t)1 << (info - CBOR_ONE_BYTE_FOLLOWS)))) {
        return CBOR_INVALID;
    }
    /* A string's bytes, and a container's members, take at least a byte each. */
    if (major >= CBOR_BYTES && major <= CBOR_MAP && node->value > rst_unread(node)) {
        return CBOR_INVALID;
    }
    if (major == CBOR_BYTES || major == CBOR_TEXT) {
        (void)rst_take(node, (size_t)node->value);
    }
    return major;
}

/* Counts rather than recurses, so that nesting costs no stack. */
bool rst_skip(roost_node *node) {
    for (uint32_t left = 1; left > 0; left--) {
        int major = rst_read(node);
        if (major == CBOR_INVALID) {
            return false;
        }
        if (major == CBOR_TAG) {
            left++;
        } else if (major == CBOR_ARRAY) {
            left += (uint32_t)node->value;
        } else if (major == CBOR_MAP) {
            left += 2 * (uint32_t)node->value;
        }
    }
    return true;
}

int rst_find(roost_node *node, unsigned key) {
    const uint8_t *map = node->in;
    int major = CBOR_INVALID;
    for (size_t left = rst_read(node) == CBOR_MAP ? (size_t)node->value : 0; left > 0; left--) {
        const uint8_t *name = node->in;
        if (!rst_skip(node)) {
            break;
        }
        if (*name < CBOR_NEGATIVE && node->value == key) {
            major = rst_read(node);
            break;
        }
        if (!rst_skip(node)) {
            break;
        }
    }
    node->in = map;
    return major;
}
