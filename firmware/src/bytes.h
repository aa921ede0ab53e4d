/* Bounded writing and reading of bytes, text and CBOR. */
#ifndef RST_BYTES_H
#define RST_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A writer that overflows stays at its end, so one check after the last write is enough. */
typedef struct {
    uint8_t *at;
    uint8_t *end;
} rst_writer;

typedef struct {
    const uint8_t *at;
    const uint8_t *end;
} rst_span;

enum {
    CBOR_UNSIGNED = 0x00,
    CBOR_NEGATIVE = 0x20,
    CBOR_BYTES = 0x40,
    CBOR_TEXT = 0x60,
    CBOR_ARRAY = 0x80,
    CBOR_MAP = 0xa0,
    CBOR_TAG = 0xc0,
    CBOR_SIMPLE = 0xe0,
    CBOR_FALSE = 0xf4,
    CBOR_TRUE = 0xf5,
    CBOR_HALF = 0xf9,
    CBOR_SINGLE = 0xfa,
    CBOR_DOUBLE = 0xfb
};

typedef struct {
    uint64_t value;
    rst_span content; /* of a string */
    uint8_t major;
    uint8_t initial;
} rst_item;

static inline bool rst_overflowed(const rst_writer *out) {
    return out->at == out->end;
}

static inline size_t rst_size(rst_span span) {
    return (size_t)(span.end - span.at);
}

static inline bool rst_is_alphanumeric(unsigned character) {
    return character - '0' < 10 || (character | 0x20) - 'a' < 26;
}

/* The source may overlap what is written. */
void rst_put(rst_writer *out, const void *data, size_t size);
void rst_put_byte(rst_writer *out, unsigned byte);
void rst_put_string(rst_writer *out, const char *text);
void rst_put_big_endian(rst_writer *out, unsigned size, uint64_t value);
void rst_put_hex(rst_writer *out, const uint8_t *data, size_t size);
void rst_put_base64url(rst_writer *out, const uint8_t *data, size_t size);
uint64_t rst_big_endian(const uint8_t *data, size_t size);
/* The fewest bytes that hold the value, and at least one. */
unsigned rst_width(uint64_t value);

void rst_put_head(rst_writer *out, unsigned major, uint64_t value);
void rst_put_integer(rst_writer *out, int64_t value);
void rst_put_text(rst_writer *out, const char *text);
/* Turns what was written since `start` into a byte or text string. */
void rst_wrap(rst_writer *out, unsigned major, uint8_t *start);

/* Reads a head, and a string's content with it. Indefinite lengths are refused. */
bool rst_read(rst_span *in, rst_item *item);
bool rst_skip(rst_span *in);
/* Reads the value of a small unsigned key in the map that `map` starts with. */
bool rst_find(const rst_span *map, unsigned key, rst_item *item);
bool rst_find_typed(const rst_span *map, unsigned key, unsigned major, rst_item *item);

#endif
