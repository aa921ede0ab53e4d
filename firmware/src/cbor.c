#include "bytes.h"

#include <string.h>

enum { ONE_BYTE_FOLLOWS = 24, EIGHT_BYTES_FOLLOW = 27 };

void rst_put_head(rst_writer *out, unsigned major, uint64_t value) {
    if (value < ONE_BYTE_FOLLOWS) {
        rst_put_byte(out, major | (unsigned)value);
        return;
    }
    unsigned width = rst_width(value);
    unsigned power = 0;
    while (1U << power < width) {
        power++;
    }
    rst_put_byte(out, major | (ONE_BYTE_FOLLOWS + power));
    rst_put_big_endian(out, 1U << power, value);
}

void rst_put_integer(rst_writer *out, int64_t value) {
    rst_put_head(out, value < 0 ? CBOR_NEGATIVE : CBOR_UNSIGNED, value < 0 ? ~(uint64_t)value : (uint64_t)value);
}

void rst_put_text(rst_writer *out, const char *text) {
    uint8_t *start = out->at;
    rst_put_string(out, text);
    rst_wrap(out, CBOR_TEXT, start);
}

void rst_wrap(rst_writer *out, unsigned major, uint8_t *start) {
    uint16_t size = (uint16_t)(out->at - start);
    size_t head = size < ONE_BYTE_FOLLOWS ? 1 : 1 + rst_width(size);
    if (head >= (size_t)(out->end - out->at)) {
        out->at = out->end;
        return;
    }
    memmove(start + head, start, size);
    out->at = start;
    rst_put_head(out, major, size);
    out->at += size;
}

bool rst_read(rst_span *in, rst_item *item) {
    if (in->at == in->end) {
        return false;
    }
    item->initial = *in->at++;
    item->major = item->initial & 0xe0;
    unsigned info = item->initial & 0x1fU;
    item->value = info;
    if (info >= ONE_BYTE_FOLLOWS) {
        size_t size = (size_t)1 << (info - ONE_BYTE_FOLLOWS);
        if (info > EIGHT_BYTES_FOLLOW || size > rst_size(*in)) {
            return false;
        }
        item->value = rst_big_endian(in->at, size);
        in->at += size;
    }
    /* A string's bytes, and a container's members, take at least a byte each. */
    if (item->major >= CBOR_BYTES && item->major <= CBOR_MAP && item->value > rst_size(*in)) {
        return false;
    }
    item->content.at = in->at;
    if (item->major == CBOR_BYTES || item->major == CBOR_TEXT) {
        in->at += (size_t)item->value;
    }
    item->content.end = in->at;
    return true;
}

/* Counts rather than recurses, so that nesting costs no stack. */
static bool skip_with(rst_span *in, rst_item *item) {
    for (uint32_t left = 1; left > 0; left--) {
        if (!rst_read(in, item)) {
            return false;
        }
        if (item->major == CBOR_ARRAY) {
            left += (uint32_t)item->value;
        } else if (item->major == CBOR_MAP) {
            left += 2 * (uint32_t)item->value;
        } else if (item->major == CBOR_TAG) {
            left++;
        }
    }
    return true;
}

bool rst_skip(rst_span *in) {
    rst_item item;
    return skip_with(in, &item);
}

bool rst_find(const rst_span *map, unsigned key, rst_item *item) {
    rst_span in = *map;
    if (!rst_read(&in, item) || item->major != CBOR_MAP) {
        return false;
    }
    for (size_t left = (size_t)item->value; left > 0; left--) {
        const uint8_t *name = in.at;
        if (!skip_with(&in, item)) {
            return false;
        }
        if (*name < CBOR_NEGATIVE && item->value == key) {
            return rst_read(&in, item);
        }
        if (!skip_with(&in, item)) {
            return false;
        }
    }
    return false;
}

bool rst_find_typed(const rst_span *map, unsigned key, unsigned major, rst_item *item) {
    return rst_find(map, key, item) && item->major == major;
}
