/* Bounded writing and reading of bytes and text. */
#include "node.h"

void rst_put_byte(roost_node *node, unsigned byte) {
    if (!rst_overflowed(node)) {
        *node->out++ = (uint8_t)byte;
    }
}

void rst_put(roost_node *node, const void *data, size_t size) {
    for (size_t i = 0; i < size; i++) {
        rst_put_byte(node, ((const uint8_t *)data)[i]);
    }
}

void rst_put_string(roost_node *node, const char *text) {
    for (; *text; text++) {
        rst_put_byte(node, (uint8_t)*text);
    }
}

void rst_put_big_endian(roost_node *node, unsigned size, uint64_t value) {
    while (size--) {
        rst_put_byte(node, (uint8_t)(value >> 8 * size));
    }
}

void rst_put_base64url(roost_node *node, const uint8_t *data, size_t size) {
    for (size_t bit = 0; bit < 8 * size; bit += 6) {
        size_t at = bit / 8;
        unsigned pair = (unsigned)data[at] << 8 | (at + 1 < size ? data[at + 1] : 0U);
        unsigned digit = pair >> (10 - bit % 8) & 63;
        rst_put_byte(node, digit < 26    ? 'A' + digit
                           : digit < 52  ? 'a' + digit - 26
                           : digit < 62  ? '0' + digit - 52
                           : digit == 62 ? '-'
                                         : '_');
    }
}

bool rst_take(roost_node *node, size_t size) {
    if (size > rst_unread(node)) {
        return false;
    }
    node->content = node->in;
    node->size = size;
    node->value = 0;
    while (size--) {
        node->value = node->value << 8 | *node->in++;
    }
    return true;
}

unsigned rst_width(uint64_t value) {
    unsigned size = 1;
    while (value >>= 8) {
        size++;
    }
    return size;
}
