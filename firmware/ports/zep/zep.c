#include "zep.h"

#include "roost/link.h"

#include <string.h>

enum {
    CHANNEL = 26,
    WITH_FCS = 1,
    VERSION_AND_TYPE_END = 4,
    LENGTH_AT = 31,
    HEADER_SIZE = 32,
    FCS_SIZE = 2
};

static const uint8_t START[] = {'E', 'X', 2, 1, CHANNEL, 0, 0, WITH_FCS};

/* CRC-16/KERMIT, which is 0 over a frame with its FCS. */
static unsigned crc(const uint8_t *bytes, size_t size) {
    unsigned sum = 0;
    while (size--) {
        sum ^= *bytes++;
        for (unsigned bit = 0; bit < 8; bit++) {
            sum = sum >> 1 ^ (sum & 1 ? 0x8408U : 0);
        }
    }
    return sum;
}

void zep_send(void *context, const uint8_t *frame, size_t size) {
    const roost_transport *carrier = context;
    uint8_t datagram[HEADER_SIZE + ROOST_FRAME_MAX + FCS_SIZE] = {[LENGTH_AT] = (uint8_t)(size + FCS_SIZE)};
    unsigned fcs = crc(frame, size);
    memcpy(datagram, START, sizeof START);
    memcpy(datagram + HEADER_SIZE, frame, size);
    datagram[HEADER_SIZE + size] = (uint8_t)fcs;
    datagram[HEADER_SIZE + size + 1] = (uint8_t)(fcs >> 8);
    carrier->send(carrier->context, datagram, HEADER_SIZE + size + FCS_SIZE);
}

size_t zep_receive(void *context, uint8_t *frame, size_t capacity) {
    const roost_transport *carrier = context;
    uint8_t datagram[HEADER_SIZE + ROOST_FRAME_MAX + FCS_SIZE];
    size_t size = carrier->receive(carrier->context, datagram, sizeof datagram);
    if (size < HEADER_SIZE + FCS_SIZE || memcmp(datagram, START, VERSION_AND_TYPE_END) != 0 ||
        datagram[LENGTH_AT] != size - HEADER_SIZE || crc(datagram + HEADER_SIZE, size - HEADER_SIZE) != 0) {
        return 0;
    }
    size -= HEADER_SIZE + FCS_SIZE;
    size = size < capacity ? size : capacity;
    memcpy(frame, datagram + HEADER_SIZE, size);
    return size;
}
