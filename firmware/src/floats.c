/* CBOR's floats by their bits, so that the library links no floating-point arithmetic. */
#include "node.h"

#include <float.h>
#include <string.h>

/* The AVR's double is a float. */
#if DBL_MANT_DIG == 53
typedef uint64_t double_bits;
#else
typedef uint32_t double_bits;
#endif

#define TOP_BIT (UINT64_C(1) << 63)

bool rst_put_float(roost_node *node, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    uint32_t magnitude = bits & UINT32_C(0x7fffffff);
    /* A half has 13 bits of fraction fewer, and its exponent is biased by 112 less. */
    uint32_t half = magnitude ? (magnitude >> 13) - (UINT32_C(112) << 10) : 0;
    if (magnitude == 0 || ((bits & 0x1fff) == 0 && half >= 0x400 && half < 0x7c00)) {
        rst_put_big_endian(node, 3, (uint32_t)CBOR_HALF << 16 | (bits >> 16 & 0x8000) | half);
    } else {
        rst_put_big_endian(node, 5, (uint64_t)CBOR_SINGLE << 32 | bits);
    }
    return magnitude < UINT32_C(0x7f800000);
}

/* Rounds toward zero where a double is too short, and takes what is too small for a normal double as zero. */
bool rst_to_double(const roost_node *node, double *value) {
    if (node->initial < CBOR_HALF) {
        return false;
    }
    uint64_t rest = node->value;
    for (size_t size = node->size; size < sizeof rest; size++) {
        rest <<= 8;
    }
    uint64_t bits = rest & TOP_BIT;
    int exponent = 0;
    int infinite = 0;
    /* The exponent has 5, 8 or 11 bits. */
    for (int left = 5 + 3 * (node->initial - CBOR_HALF); left > 0; left--) {
        rest <<= 1;
        exponent = 2 * exponent + (int)(rest >> 63);
        infinite = 2 * infinite + 1;
    }
    if (exponent == infinite) {
        return false;
    }
    rest = exponent ? rest | TOP_BIT : rest << 1;
    exponent += DBL_MAX_EXP - 1 - infinite / 2;
    for (; rest < TOP_BIT && exponent > 0; rest <<= 1) {
        exponent--;
    }
    if (exponent > 0) {
        enum {
            EXPONENT_BITS = 8 * sizeof(double_bits) - DBL_MANT_DIG
        };
        bits |= (uint64_t)exponent << (63 - EXPONENT_BITS) | (rest & ~TOP_BIT) >> EXPONENT_BITS;
    }
    double_bits result = (double_bits)(bits >> (64 - 8 * sizeof result));
    memcpy(value, &result, sizeof result);
    return exponent < 2 * DBL_MAX_EXP - 1;
}
