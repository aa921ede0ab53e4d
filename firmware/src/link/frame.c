/* IEEE 802.15.4's data frames, in the 2006 format, and their security. */
#include "link.h"

#include <string.h>

/* The frame control field's first byte, */
enum {
    DATA_IN_ONE_PAN = 0x41,
    SECURED = 0x08,
    PENDING_OR_WANTS_ACK = 0x30
};
/* and its second. */
enum {
    SHORT_TO_SHORT = 0x98,
    EXTENDED_TO_SHORT = 0xd8,
    SHORT_TO_EXTENDED = 0x9c
};
enum {
    NUMBER_AT = 2,
    GATEWAY_SHORT = 0,
    SHORT_HEADER_SIZE = 9,
    LONGEST_HEADER = 15,
    COUNTER_SIZE = 4,
    SECURED_HEADER_SIZE = SHORT_HEADER_SIZE + 1 + COUNTER_SIZE
};

static const uint8_t GATEWAY_EXTENDED[RST_ADDRESS_SIZE] = {0x02, 'R', 'O', 'O', 'S', 'T', 0, 0};

bool rst_secure(const roost_aes *aes, bool encrypt, const uint8_t *key, const uint8_t *sender, const uint8_t *level,
                uint8_t *frame, size_t header_size, size_t size) {
    uint8_t nonce[RST_CCM_NONCE_SIZE];
    memcpy(nonce, sender, RST_ADDRESS_SIZE);
    for (size_t i = 0; i < COUNTER_SIZE; i++) {
        nonce[RST_ADDRESS_SIZE + i] = level[COUNTER_SIZE - i];
    }
    nonce[RST_ADDRESS_SIZE + COUNTER_SIZE] = *level;
    size_t open = *level & RST_ENCRYPTED ? header_size : size;
    return rst_ccm_star(aes, encrypt, key, nonce, frame, open, frame + open, size - open, rst_mic_size(*level));
}

static void put_little_endian(roost_node *own, unsigned size, uint32_t value) {
    for (; size > 0; size--, value >>= 8) {
        rst_put_byte(own, (uint8_t)value);
    }
}

static void put_node_address(rst_link *link) {
    if (!rst_is_negotiating(link)) {
        put_little_endian(&link->own, 2, link->association.short_address);
        return;
    }
    for (size_t i = RST_ADDRESS_SIZE; i-- > 0;) {
        rst_put_byte(&link->own, link->association.address[i]);
    }
}

/* Up to the addresses' end. */
static void put_header(rst_link *link, bool outgoing, bool secured, unsigned number) {
    roost_node *own = &link->own;
    rst_put_byte(own, secured ? DATA_IN_ONE_PAN | SECURED : DATA_IN_ONE_PAN);
    rst_put_byte(own, !rst_is_negotiating(link) ? SHORT_TO_SHORT : outgoing ? EXTENDED_TO_SHORT : SHORT_TO_EXTENDED);
    rst_put_byte(own, number);
    put_little_endian(own, 2, link->association.pan);
    if (outgoing) {
        put_little_endian(own, 2, GATEWAY_SHORT);
    }
    put_node_address(link);
    if (!outgoing) {
        put_little_endian(own, 2, GATEWAY_SHORT);
    }
}

static unsigned level_in_force(const rst_link *link) {
    return rst_is_negotiating(link) ? 0 : link->association.level;
}

size_t rst_begin_frame(rst_link *link, uint8_t *frame) {
    roost_node *own = &link->own;
    unsigned level = level_in_force(link);
    uint32_t counter = 0;
    if (level > 0 && !rst_take_counter(link, &counter)) {
        return 0;
    }
    own->out = frame;
    own->out_end = frame + ROOST_FRAME_MAX - rst_mic_size(level);
    put_header(link, true, level > 0, link->frame_number++);
    if (level > 0) {
        rst_put_byte(own, level);
        put_little_endian(own, COUNTER_SIZE, counter);
    }
    return (size_t)(own->out_end - own->out);
}

void rst_send_frame(rst_link *link, uint8_t *frame) {
    const rst_association *association = &link->association;
    const roost_transport *radio = link->config->radio;
    unsigned level = level_in_force(link);
    size_t size = (size_t)(link->own.out - frame);
    if (level == 0 || rst_secure(link->config->aes, true, association->key, association->address,
                                 frame + SHORT_HEADER_SIZE, frame, SECURED_HEADER_SIZE, size)) {
        radio->send(radio->context, frame, size + rst_mic_size(level));
    }
}

/* Only a frame whose MIC is right moves the counter. */
static bool undo_security(rst_link *link, uint8_t *frame, size_t size) {
    const uint8_t *level = frame + SHORT_HEADER_SIZE;
    if (size < SECURED_HEADER_SIZE || *level == 0 || !rst_satisfies(*level, link->association.level) ||
        size < SECURED_HEADER_SIZE + rst_mic_size(*level)) {
        return false;
    }
    uint32_t counter = 0;
    for (size_t i = COUNTER_SIZE; i > 0; i--) {
        counter = counter << 8 | level[i];
    }
    size -= rst_mic_size(*level);
    if (counter < link->lowest_counter || counter == RST_LAST_COUNTER ||
        !rst_secure(link->config->aes, false, link->association.key, GATEWAY_EXTENDED, level, frame,
                    SECURED_HEADER_SIZE, size)) {
        return false;
    }
    link->lowest_counter = counter + 1;
    link->own.in = frame + SECURED_HEADER_SIZE;
    link->own.in_end = frame + size;
    return true;
}

bool rst_open_frame(rst_link *link, uint8_t *frame, size_t size) {
    roost_node *own = &link->own;
    bool secured = level_in_force(link) > 0;
    if (size <= NUMBER_AT) {
        return false;
    }
    uint8_t expected[LONGEST_HEADER];
    own->out = expected;
    own->out_end = expected + sizeof expected;
    put_header(link, false, secured, frame[NUMBER_AT]);
    size_t header_size = (size_t)(own->out - expected);
    own->out = own->out_end = NULL;
    expected[0] |= frame[0] & PENDING_OR_WANTS_ACK;
    if (size < header_size || memcmp(frame, expected, header_size) != 0) {
        return false;
    }
    own->in = frame + header_size;
    own->in_end = frame + size;
    return !secured || undo_security(link, frame, size);
}
