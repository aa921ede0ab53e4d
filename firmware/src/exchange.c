#include "exchange.h"

#include <string.h>

enum {
    CONFIRMABLE = 0x40,
    NON_CONFIRMABLE = 0x50,
    ACKNOWLEDGEMENT = 0x60,
    RESET = 0x70
};
enum {
    CONTINUE = RST_CODE(2, 31)
};
enum {
    LOCATION_PATH = 8,
    URI_PATH = 11,
    MAX_AGE = 14,
    URI_QUERY = 15,
    BLOCK1 = 27
};
enum {
    HEADER_SIZE = 4,
    TOKEN_SIZE = 4
};
enum {
    ONE_MORE_BYTE = 13,
    TWO_MORE_BYTES = 14,
    TWO_BYTE_BASE = 269
};
enum {
    MAX_RETRANSMIT = 4,
    DEFAULT_ACK_TIMEOUT_MS = 2000,
    DEFAULT_MAX_AGE_S = 60,
    DEFAULT_MAX_DATAGRAM = 1152
};
enum {
    SMALLEST_BLOCK = 16
};

/* No-Response (RFC 7967) after a Uri-Path, for all classes. The short path is silent without it. */
static const char NO_RESPONSE[] = "\xd1\xea\x1a";

static uint32_t token(const roost_node *node) {
    uint32_t unforeseeable;
    memcpy(&unforeseeable, node->chance, sizeof unforeseeable);
    return unforeseeable + node->message_id;
}

static size_t unsent(const roost_node *node) {
    return (size_t)(node->envelope_end - node->envelope) - node->block_offset;
}

static size_t block_size(const roost_node *node) {
    size_t size = (size_t)SMALLEST_BLOCK << node->block_exponent;
    return node->block_exponent < RST_NO_BLOCKS && size < unsent(node) ? size : unsent(node);
}

static void send(const roost_node *node, const uint8_t *datagram, size_t size) {
    node->config->transport->send(node->config->transport->context, datagram, size);
}

void rst_put_option_head(roost_node *node, unsigned delta, unsigned size) {
    rst_put_byte(node,
                 (delta < ONE_MORE_BYTE ? delta : ONE_MORE_BYTE) << 4 | (size < ONE_MORE_BYTE ? size : ONE_MORE_BYTE));
    if (delta >= ONE_MORE_BYTE) {
        rst_put_byte(node, delta - ONE_MORE_BYTE);
    }
    if (size >= ONE_MORE_BYTE) {
        rst_put_byte(node, size - ONE_MORE_BYTE);
    }
}

void rst_put_header(roost_node *node, unsigned method) {
    uint32_t first = node->confirmable ? CONFIRMABLE | TOKEN_SIZE : NON_CONFIRMABLE;
    node->out = node->envelope_end;
    rst_put_big_endian(node, HEADER_SIZE, first << 24 | (uint32_t)method << 16 | node->message_id);
    rst_put_big_endian(node, first & TOKEN_SIZE, token(node));
}

unsigned rst_put_options(roost_node *node) {
    unsigned last = 0;
    for (const uint8_t *at = node->work; *at;) {
        unsigned number = *at++ == '/' ? URI_PATH : URI_QUERY;
        const uint8_t *start = at;
        while (*at && (number == URI_PATH ? *at != '/' && *at != '?' : *at != '&')) {
            at++;
        }
        rst_put_option_head(node, number - last, (unsigned)(at - start));
        rst_put(node, start, (size_t)(at - start));
        last = number;
    }
    if (!node->confirmable && !node->paired) {
        rst_put_string(node, NO_RESPONSE);
    }
    if (node->block_exponent < RST_NO_BLOCKS) {
        /* An offset is a multiple of the block size, so this leaves the block's number above four free bits. */
        unsigned block = (unsigned)node->block_offset >> node->block_exponent;
        block |= (block_size(node) < unsent(node) ? 8U : 0U) | node->block_exponent;
        unsigned width = block > UINT8_MAX ? 2 : 1;
        rst_put_option_head(node, BLOCK1 - last, width);
        rst_put_big_endian(node, width, block);
        last = BLOCK1;
    }
    return last;
}

void rst_put_payload(roost_node *node) {
    rst_put_byte(node, COAP_PAYLOAD_MARKER);
    rst_put(node, node->envelope + node->block_offset, block_size(node));
}

bool rst_fits(const roost_node *node) {
    size_t limit = node->config->transport->max_datagram;
    size_t size = (size_t)(node->out - node->envelope_end);
    return (size <= (limit ? limit : DEFAULT_MAX_DATAGRAM) && !rst_overflowed(node)) || node->block_exponent == 0;
}

void rst_send(const roost_node *node) {
    send(node, node->envelope_end, (size_t)(node->out - node->envelope_end));
}

static bool send_in_the_clear(roost_node *node) {
    rst_put_header(node, rst_method(node));
    rst_put_options(node);
    rst_put_payload(node);
    if (!rst_fits(node)) {
        return false;
    }
    rst_send(node);
    return true;
}

/* Tries the request whole, and then in ever smaller blocks, until it fits. */
static void transmit(roost_node *node) {
    const roost_config *config = node->config;
    while (!(config->channel ? config->channel->send(node) : send_in_the_clear(node))) {
        node->block_exponent--;
        node->confirmable = true;
    }
    if (node->confirmable) {
        node->phase = RST_LISTENING;
        rst_set_timer(node, config->ack_timeout_ms ? config->ack_timeout_ms : DEFAULT_ACK_TIMEOUT_MS);
        node->time_left <<= node->retransmissions;
    }
}

static void transmit_first(roost_node *node) {
    node->message_id++;
    node->retransmissions = 0;
    transmit(node);
}

void rst_begin_exchange(roost_node *node) {
    if (!node->numbered) {
        node->numbered = true;
        memcpy(&node->message_id, node->chance + TOKEN_SIZE, sizeof node->message_id);
    }
    node->jitter = node->chance[TOKEN_SIZE + sizeof node->message_id];
    node->block_offset = 0;
    node->block_exponent = RST_NO_BLOCKS;
    transmit_first(node);
}

/* An option's delta or length, or a value too large for either. */
static uint32_t read_extended(roost_node *node, unsigned nibble) {
    if (nibble < ONE_MORE_BYTE) {
        return nibble;
    }
    if (nibble > TWO_MORE_BYTES || !rst_take(node, nibble - ONE_MORE_BYTE + 1)) {
        return UINT32_MAX;
    }
    return (uint32_t)node->value + (nibble == ONE_MORE_BYTE ? ONE_MORE_BYTE : TWO_BYTE_BASE);
}

int rst_read_options(roost_node *node, unsigned wanted) {
    const uint8_t *content = node->in;
    size_t content_size = 0;
    int block_exponent = RST_NO_BLOCKS;
    uint32_t number = 0;
    node->max_age = DEFAULT_MAX_AGE_S;
    while (rst_take(node, 1) && *node->content != COAP_PAYLOAD_MARKER) {
        unsigned head = *node->content;
        uint32_t delta = read_extended(node, head >> 4);
        uint32_t size = read_extended(node, head & 15);
        if ((delta | size) > UINT16_MAX || !rst_take(node, (size_t)size)) {
            return -1;
        }
        number += delta;
        if (number == wanted) {
            content = node->content;
            content_size = node->size;
        } else if (number == MAX_AGE) {
            node->max_age = (uint32_t)node->value;
        } else if (number == BLOCK1) {
            block_exponent = (int)(node->value & 7);
        } else if (number % 2) {
            return -1;
        }
    }
    node->content = content;
    node->size = content_size;
    return block_exponent;
}

static roost_status take_datagram(roost_node *node, uint8_t *datagram) {
    if (!rst_take(node, HEADER_SIZE)) {
        return ROOST_OK;
    }
    unsigned first = datagram[0];
    unsigned type = first & 0xf0U;
    uint8_t code = datagram[1];
    if (first >> 6 != 1 || (type >= ACKNOWLEDGEMENT && (uint16_t)node->value != node->message_id)) {
        return ROOST_OK;
    }
    if (code == 0 && first == ACKNOWLEDGEMENT) {
        /* The answer will come on its own, and gets the time that the retransmissions would have had. */
        node->time_left <<= MAX_RETRANSMIT - node->retransmissions;
        node->retransmissions = MAX_RETRANSMIT;
        return ROOST_OK;
    }
    if (code != 0 || first != RESET) {
        if (first != (type | TOKEN_SIZE) || !rst_take(node, TOKEN_SIZE) || (uint32_t)node->value != token(node)) {
            code = 0;
        } else if (node->config->channel) {
            code = node->config->channel->open(node, code);
        }
        bool success = code >> 5 == 2;
        int block_exponent =
            success || code >> 6 == 2 ? rst_read_options(node, success ? LOCATION_PATH : COAP_ECHO) : -1;
        /* This also answers a ping, by which a gateway tests the node's address. */
        if (type == CONFIRMABLE) {
            datagram[0] = block_exponent < 0 ? RESET : ACKNOWLEDGEMENT;
            datagram[1] = 0;
            send(node, datagram, HEADER_SIZE);
        }
        if (block_exponent < 0) {
            return ROOST_OK;
        }
        size_t sent = block_size(node);
        if (success && sent < unsent(node)) {
            node->block_offset = (uint16_t)(node->block_offset + sent);
            if (block_exponent < node->block_exponent) {
                node->block_exponent = (uint8_t)block_exponent;
            }
            transmit_first(node);
            return ROOST_OK;
        }
    }
    node->code = code;
    return code == CONTINUE ? ROOST_UNANSWERED : ROOST_ACCEPTED;
}

roost_status rst_continue_exchange(roost_node *node) {
    const roost_transport *transport = node->config->transport;
    uint8_t *datagram = node->work + RST_VERIFY_ROOM;
    if (datagram < node->envelope_end) {
        datagram = node->envelope_end;
    }
    size_t size = transport->receive(transport->context, datagram, (size_t)(node->end - datagram));
    node->in = datagram;
    node->in_end = datagram + size;
    roost_status status = size > 0 ? take_datagram(node, datagram) : ROOST_LISTENING;
    /* Also after a stray datagram, so that a stream of them cannot stop the timer. */
    if (status <= ROOST_LISTENING && node->time_left == 0) {
        if (node->retransmissions == MAX_RETRANSMIT) {
            return ROOST_UNANSWERED;
        }
        node->retransmissions++;
        transmit(node);
    }
    return status;
}
