/* UDP over one hop of 6LoWPAN: the headers of RFC 6282 that the gateway uses, and the fragments of RFC 4944. */
#include "link.h"

#include <string.h>

enum {
    FIRST_FRAGMENT = 0xc0,
    LATER_FRAGMENT = 0xe0,
    DISPATCH_BITS = 0xf8,
    SIZE_BITS = 0x07ff,
    FIRST_FRAGMENT_HEADER = 4,
    FRAGMENT_UNIT = 8,
    UDP_HEADER = 8,
    UNCOMPRESSED_HEADERS = 40 + UDP_HEADER,
    CHECKSUM_SIZE = 2,
    /* So that a stream of stray frames cannot hold up a poll. */
    FRAMES_AT_ONCE = 16
};

/* Up to the checksum. */
static const char HANDSHAKE_HEADER[] = "\x7e\x33\xf3\xff";
static const char REQUEST_HEADER[] = "\x7e\x33\xf2\xb0\x16\x33";
static const char ANSWER_HEADER[] = "\x7e\x33\xf1\x16\x33\xb0";

/* The terms of the pseudo-header and the UDP header, as 16-bit words. */
#define LINK_LOCAL UINT32_C(0xfe80)
#define BEFORE_A_SHORT_ADDRESS (UINT32_C(0x00ff) + 0xfe00)
#define PROTOCOL_UDP 17
#define HANDSHAKE_PORTS (UINT32_C(61631) + 61631)
#define COAP_PORTS (UINT32_C(61616) + 5683)
#define UNIVERSAL_BIT 0x02U

static uint32_t sum_words(const uint8_t *bytes, size_t size) {
    uint32_t sum = 0;
    for (size_t i = 0; i < size; i++) {
        sum += (uint32_t)bytes[i] << (i % 2 ? 0 : 8);
    }
    return sum;
}

/* The same in both directions. */
static uint16_t checksum(const rst_link *link, const uint8_t *datagram, size_t size) {
    uint32_t sum = 2 * LINK_LOCAL + BEFORE_A_SHORT_ADDRESS + PROTOCOL_UDP + 2 * (uint32_t)(UDP_HEADER + size);
    if (rst_is_negotiating(link)) {
        uint8_t identifier[RST_ADDRESS_SIZE];
        memcpy(identifier, link->association.address, sizeof identifier);
        identifier[0] ^= UNIVERSAL_BIT;
        sum += HANDSHAKE_PORTS + sum_words(identifier, sizeof identifier);
    } else {
        sum += COAP_PORTS + BEFORE_A_SHORT_ADDRESS + link->association.short_address;
    }
    /* One's complement, with ffff for zero. */
    return (uint16_t)(UINT16_MAX - (sum + sum_words(datagram, size)) % UINT16_MAX);
}

void rst_send_datagram(rst_link *link, const uint8_t *datagram, size_t size) {
    roost_node *own = &link->own;
    const char *header = rst_is_negotiating(link) ? HANDSHAKE_HEADER : REQUEST_HEADER;
    uint8_t frame[ROOST_FRAME_MAX];
    link->sent_tag++;
    for (size_t sent = 0, part; sent < size; sent += part) {
        size_t room = rst_begin_frame(link, frame);
        if (room == 0) {
            return;
        }
        if (sent > 0 || strlen(header) + CHECKSUM_SIZE + size > room) {
            uint32_t dispatch = sent > 0 ? LATER_FRAGMENT : FIRST_FRAGMENT;
            rst_put_big_endian(own, 2, dispatch << 8 | (UNCOMPRESSED_HEADERS + size));
            rst_put_big_endian(own, 2, link->sent_tag);
        }
        if (sent > 0) {
            rst_put_byte(own, (unsigned)(UNCOMPRESSED_HEADERS + sent) / FRAGMENT_UNIT);
        } else {
            rst_put_string(own, header);
            rst_put_big_endian(own, CHECKSUM_SIZE, checksum(link, datagram, size));
        }
        room = (size_t)(own->out_end - own->out);
        part = size - sent <= room ? size - sent : room - room % FRAGMENT_UNIT;
        rst_put(own, datagram + sent, part);
        rst_send_frame(link, frame);
    }
}

static bool take_header(rst_link *link) {
    roost_node *own = &link->own;
    const char *header = rst_is_negotiating(link) ? HANDSHAKE_HEADER : ANSWER_HEADER;
    if (!rst_take(own, strlen(header)) || memcmp(own->content, header, own->size) != 0 ||
        !rst_take(own, CHECKSUM_SIZE)) {
        return false;
    }
    link->incoming_checksum = (uint16_t)own->value;
    link->incoming_filled = 0;
    return true;
}

/* The gateway sends in order. So a first frame replaces what was under way, and a later one must be the next. */
static bool take_headers(rst_link *link) {
    roost_node *own = &link->own;
    unsigned dispatch = rst_unread(own) > 0 ? *own->in & DISPATCH_BITS : 0;
    if (dispatch != FIRST_FRAGMENT && dispatch != LATER_FRAGMENT) {
        if (!take_header(link)) {
            return false;
        }
        link->incoming_size = (uint16_t)rst_unread(own);
        return true;
    }
    if (!rst_take(own, FIRST_FRAGMENT_HEADER)) {
        return false;
    }
    uint16_t tag = (uint16_t)own->value;
    uint16_t size = (uint16_t)((own->value >> 16 & SIZE_BITS) - UNCOMPRESSED_HEADERS);
    if (dispatch == LATER_FRAGMENT) {
        return size == link->incoming_size && tag == link->incoming_tag && rst_take(own, 1) &&
               own->value * FRAGMENT_UNIT == UNCOMPRESSED_HEADERS + (unsigned)link->incoming_filled;
    }
    if (size > RST_INCOMING_ROOM || !take_header(link)) {
        return false;
    }
    link->incoming_size = size;
    link->incoming_tag = tag;
    return true;
}

static size_t take_payload(rst_link *link) {
    roost_node *own = &link->own;
    if (!take_headers(link) || link->incoming_filled + rst_unread(own) > link->incoming_size) {
        return 0;
    }
    memcpy(rst_incoming(link) + link->incoming_filled, own->in, rst_unread(own));
    link->incoming_filled = (uint16_t)(link->incoming_filled + rst_unread(own));
    size_t size = link->incoming_size;
    if (link->incoming_filled < size) {
        return 0;
    }
    link->incoming_size = 0;
    return checksum(link, rst_incoming(link), size) == link->incoming_checksum ? size : 0;
}

size_t rst_receive_datagram(rst_link *link) {
    const roost_transport *radio = link->config->radio;
    uint8_t frame[ROOST_FRAME_MAX];
    size_t size = 0;
    for (unsigned i = 0; i < FRAMES_AT_ONCE && size == 0; i++) {
        size_t frame_size = radio->receive(radio->context, frame, sizeof frame);
        if (frame_size == 0) {
            break;
        }
        if (rst_open_frame(link, frame, frame_size)) {
            link->unanswered = rst_is_negotiating(link) ? link->unanswered : 0;
            size = take_payload(link);
        }
    }
    return size;
}
