#include "bytes.h"

#include <string.h>

void rst_put(rst_writer *out, const void *data, size_t size) {
    if (size >= (size_t)(out->end - out->at)) {
        out->at = out->end;
        return;
    }
    uint8_t *to = out->at;
    out->at += size;
    memmove(to, data, size);
}

void rst_put_byte(rst_writer *out, unsigned byte) {
    if (!rst_overflowed(out)) {
        *out->at++ = (uint8_t)byte;
    }
}

void rst_put_string(rst_writer *out, const char *text) {
    for (; *text; text++) {
        rst_put_byte(out, (uint8_t)*text);
    }
}

void rst_put_big_endian(rst_writer *out, unsigned size, uint64_t value) {
    while (size--) {
        rst_put_byte(out, (uint8_t)(value >> 8 * size));
    }
}

void rst_put_hex(rst_writer *out, const uint8_t *data, size_t size) {
    for (size_t i = 0; i < 2 * size; i++) {
        unsigned digit = i % 2 ? data[i / 2] & 15U : data[i / 2] >> 4U;
        rst_put_byte(out, digit < 10 ? '0' + digit : 'a' + digit - 10);
    }
}

static unsigned base64url_digit(unsigned value) {
    if (value < 26) {
        return 'A' + value;
    }
    if (value < 52) {
        return 'a' + value - 26;
    }
    if (value < 62) {
        return '0' + value - 52;
    }
    return value == 62 ? '-' : '_';
}

void rst_put_base64url(rst_writer *out, const uint8_t *data, size_t size) {
    const uint8_t *end = data + size;
    unsigned pending = 0;
    int bits = 0;
    while (data < end || bits > 0) {
        if (bits < 6) {
            pending = pending << 8 | (data < end ? *data : 0U);
            bits += 8;
            if (data == end) {
                rst_put_byte(out, base64url_digit(pending >> (bits - 6) & 63));
                return;
            }
            data++;
        }
        bits -= 6;
        rst_put_byte(out, base64url_digit(pending >> bits & 63));
    }
}

uint64_t rst_big_endian(const uint8_t *data, size_t size) {
    uint64_t value = 0;
    while (size--) {
        value = value << 8 | *data++;
    }
    return value;
}

unsigned rst_width(uint64_t value) {
    unsigned size = 1;
    while (value >>= 8) {
        size++;
    }
    return size;
}
