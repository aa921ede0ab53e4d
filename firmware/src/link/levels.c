/* IEEE 802.15.4's security levels. */
#include "link.h"

enum {
    LEVELS = 8,
    MIC_BITS = 3
};

unsigned rst_level_bit(unsigned level) {
    return 1U << (2 * (level & MIC_BITS) + (level >= RST_ENCRYPTED));
}

int rst_level_of(unsigned bit) {
    for (unsigned level = 0; level < LEVELS; level++) {
        if (rst_level_bit(level) == bit) {
            return (int)level;
        }
    }
    return -1;
}

size_t rst_mic_size(unsigned level) {
    return level & MIC_BITS ? (size_t)2 << (level & MIC_BITS) : 0;
}

bool rst_satisfies(unsigned level, unsigned minimum) {
    return level < LEVELS && (level & MIC_BITS) >= (minimum & MIC_BITS) &&
           (level & RST_ENCRYPTED) >= (minimum & RST_ENCRYPTED);
}

unsigned rst_levels_to_offer(const roost_link_config *config) {
    unsigned lowest = config->minimum ? config->minimum : ROOST_LEVEL_MIC_32;
    unsigned highest = config->maximum;
    if (highest == 0) {
        highest = lowest > ROOST_LEVEL_ENC_MIC_32 ? lowest : ROOST_LEVEL_ENC_MIC_32;
    }
    int minimum = rst_level_of(lowest);
    if (minimum < 0 || rst_level_of(highest) < 0) {
        return 0;
    }
    unsigned bits = 0;
    for (unsigned level = 0; level < LEVELS; level++) {
        if (rst_satisfies(level, (unsigned)minimum) && rst_level_bit(level) <= highest) {
            bits |= rst_level_bit(level);
        }
    }
    return bits;
}
