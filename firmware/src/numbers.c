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

bool rst_put_float(rst_writer *out, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    int exponent = (int)(bits >> 23 & 0xff) - 127;
    uint32_t fraction = bits & UINT32_C(0x7fffff);
    uint32_t half = bits >> 16 & 0x8000;
    bool fits_half = bits << 1 == 0;
    if (exponent >= -14 && exponent <= 15 && (fraction & 0x1fff) == 0) {
        half |= (uint32_t)(exponent + 15) << 10 | fraction >> 13;
        fits_half = true;
    }
    rst_put_byte(out, fits_half ? CBOR_HALF : CBOR_SINGLE);
    rst_put_big_endian(out, fits_half ? 2 : 4, fits_half ? half : bits);
    return exponent < 128;
}

/* magnitude * 2^exponent, rounded toward zero; what is too small for a normal double is zero. */
static bool compose(bool negative, uint64_t magnitude, int exponent, double *value) {
    const uint64_t leading = UINT64_C(1) << (DBL_MANT_DIG - 1);
    double_bits bits = 0;
    if (magnitude > 0) {
        for (; magnitude < leading; magnitude <<= 1) {
            exponent--;
        }
        for (; magnitude >= 2 * leading; magnitude >>= 1) {
            exponent++;
        }
        int biased = exponent + DBL_MANT_DIG - 1 + DBL_MAX_EXP - 1;
        if (biased >= 2 * DBL_MAX_EXP - 1) {
            return false;
        }
        if (biased > 0) {
            bits = (double_bits)biased << (DBL_MANT_DIG - 1) | (double_bits)(magnitude - leading);
        }
    }
    bits |= (double_bits)negative << (8 * sizeof bits - 1);
    memcpy(value, &bits, sizeof bits);
    return true;
}

bool rst_to_double(const rst_item *item, double *value) {
    if (item->major <= CBOR_NEGATIVE) {
        bool negative = item->major == CBOR_NEGATIVE;
        return item->value <= RST_LAST_NUMBER && compose(negative, item->value + negative, 0, value);
    }
    if (item->initial < CBOR_HALF) {
        return false;
    }
    int fraction_bits = item->initial == CBOR_HALF ? 10 : item->initial == CBOR_SINGLE ? 23 : 52;
    int infinite = item->initial == CBOR_HALF ? 31 : item->initial == CBOR_SINGLE ? 255 : 2047;
    uint64_t leading = UINT64_C(1) << fraction_bits;
    int upper = (int)(item->value >> fraction_bits);
    int biased = upper & infinite;
    uint64_t magnitude = (item->value & (leading - 1)) | (biased ? leading : 0);
    return biased < infinite &&
           compose(upper > infinite, magnitude, (biased ? biased : 1) - infinite / 2 - fraction_bits, value);
}
