/* The CoAP client: one request at a time, with retransmission (RFC 7252) and Block1 (RFC 7959). */
#include "node.h"

enum { CONFIRMABLE = 0x40, NON_CONFIRMABLE = 0x50, ACKNOWLEDGEMENT = 0x60, RESET = 0x70 };
enum { POST = 2, PUT = 3, CONTINUE = RST_CODE(2, 31) };
enum { LOCATION_PATH = 8, URI_PATH = 11, MAX_AGE = 14, URI_QUERY = 15, BLOCK1 = 27, ECHO = 252, NO_RESPONSE = 258 };
enum { HEADER_SIZE = 4, TOKEN_SIZE = 4, BLOCK_OPTION_MAX = 4, PAYLOAD_MARKER = 0xff, NO_ANSWER_AT_ALL = 26 };
enum { ONE_MORE_BYTE = 13, TWO_MORE_BYTES = 14, TWO_BYTE_BASE = 269 };
enum { MAX_RETRANSMIT = 4, DEFAULT_ACK_TIMEOUT_MS = 2000, DEFAULT_MAX_AGE_S = 60, DEFAULT_MAX_DATAGRAM = 1152 };
enum { SMALLEST_BLOCK = 16, LARGEST_BLOCK = 1024 };

/* The signature is the source of chance: it differs for each request and device, and no outsider can foresee it. */
static const uint8_t *chance(const roost_node *node) {
    return node->envelope_end - ROOST_SIGNATURE_SIZE;
}

static uint32_t token(const roost_node *node) {
    return (uint32_t)rst_big_endian(chance(node), TOKEN_SIZE) + node->message_id;
}

static size_t unsent(const roost_node *node) {
    return (size_t)(node->envelope_end - node->envelope) - node->block_offset;
}

static bool has_more_blocks(const roost_node *node) {
    return node->block_size > 0 && unsent(node) > node->block_size;
}

/* No delta or length here reaches 269. */
static void put_option_head(rst_writer *out, unsigned delta, size_t size) {
    rst_put_byte(out, (delta < ONE_MORE_BYTE ? delta : ONE_MORE_BYTE) << 4 |
                          (size < ONE_MORE_BYTE ? (unsigned)size : ONE_MORE_BYTE));
    if (delta >= ONE_MORE_BYTE) {
        rst_put_byte(out, delta - ONE_MORE_BYTE);
    }
    if (size >= ONE_MORE_BYTE) {
        rst_put_byte(out, (unsigned)size - ONE_MORE_BYTE);
    }
}

/* Starts a datagram after the envelope, and returns the number of its last Uri option. */
static unsigned put_header(const roost_node *node, rst_writer *out) {
    *out = (rst_writer){node->envelope_end, node->end};
    rst_put_byte(out, node->confirmable ? CONFIRMABLE | TOKEN_SIZE : NON_CONFIRMABLE);
    rst_put_byte(out, node->kind == RST_READING ? PUT : POST);
    rst_put_big_endian(out, 2, node->message_id);
    if (node->confirmable) {
        rst_put_big_endian(out, TOKEN_SIZE, token(node));
    }
    unsigned last = 0;
    for (const uint8_t *at = node->work; *at;) {
        unsigned number = *at++ == '/' ? URI_PATH : URI_QUERY;
        const uint8_t *start = at;
        while (*at && (number == URI_PATH ? *at != '/' && *at != '?' : *at != '&')) {
            at++;
        }
        put_option_head(out, number - last, (size_t)(at - start));
        rst_put(out, start, (size_t)(at - start));
        last = number;
    }
    if (!node->confirmable && !node->paired) {
        put_option_head(out, NO_RESPONSE - last, 1);
        rst_put_byte(out, NO_ANSWER_AT_ALL);
    }
    return last;
}

static void transmit(roost_node *node) {
    rst_writer out;
    unsigned last = put_header(node, &out);
    bool more = has_more_blocks(node);
    if (node->block_size > 0) {
        unsigned block = (unsigned)(node->block_offset / node->block_size) << 4 | (more ? 8U : 0U);
        for (unsigned size = SMALLEST_BLOCK; size < node->block_size; size *= 2) {
            block++;
        }
        unsigned width = block > UINT8_MAX ? 2 : block > 0;
        put_option_head(&out, BLOCK1 - last, width);
        rst_put_big_endian(&out, width, block);
    }
    rst_put_byte(&out, PAYLOAD_MARKER);
    rst_put(&out, node->envelope + node->block_offset, more ? node->block_size : unsent(node));
    const roost_transport *transport = node->config->transport;
    transport->send(transport->context, node->envelope_end, (size_t)(out.at - node->envelope_end));

    if (node->confirmable) {
        uint32_t timeout = node->config->ack_timeout_ms ? node->config->ack_timeout_ms : DEFAULT_ACK_TIMEOUT_MS;
        rst_set_timer(node, (timeout + timeout * node->jitter / 512) << node->retransmissions);
    }
}

static void transmit_first(roost_node *node) {
    node->message_id++;
    node->retransmissions = 0;
    transmit(node);
}

static bool fits(const roost_node *node, size_t payload) {
    uint16_t limit = node->config->transport->max_datagram;
    rst_writer out;
    put_header(node, &out);
    return payload + 1 < (size_t)(out.end - out.at) &&
           (size_t)(out.at - node->envelope_end) + 1 + payload <= (limit ? limit : DEFAULT_MAX_DATAGRAM);
}

void rst_begin_exchange(roost_node *node) {
    if (!node->numbered) {
        node->numbered = true;
        node->message_id = (uint16_t)rst_big_endian(chance(node) + TOKEN_SIZE, 2);
    }
    node->jitter = chance(node)[TOKEN_SIZE + 2];
    node->block_offset = 0;
    node->block_size = 0;
    if (!fits(node, unsent(node))) {
        node->confirmable = true;
        node->block_size = LARGEST_BLOCK;
        while (node->block_size > SMALLEST_BLOCK && !fits(node, BLOCK_OPTION_MAX + (size_t)node->block_size)) {
            node->block_size /= 2;
        }
    }
    node->phase = node->confirmable ? RST_LISTENING : RST_FREE;
    transmit_first(node);
}

static bool read_extended(rst_span *in, uint32_t *value) {
    if (*value < ONE_MORE_BYTE) {
        return true;
    }
    size_t size = *value - ONE_MORE_BYTE + 1;
    if (*value > TWO_MORE_BYTES || size > rst_size(*in)) {
        return false;
    }
    *value = (uint32_t)rst_big_endian(in->at, size) + (size == 1 ? ONE_MORE_BYTE : TWO_BYTE_BASE);
    in->at += size;
    return true;
}

/* Reads the options off the front of answer->payload. False for bad form, or a critical option that is not known. */
static bool read_options(rst_answer *answer, bool success, uint16_t *block_size) {
    rst_span *in = &answer->payload;
    answer->option = (rst_span){in->at, in->at};
    answer->max_age = DEFAULT_MAX_AGE_S;
    for (uint32_t number = 0; in->at < in->end;) {
        unsigned head = *in->at++;
        if (head == PAYLOAD_MARKER) {
            return in->at < in->end;
        }
        uint32_t delta = head >> 4;
        uint32_t size = head & 15;
        if (!read_extended(in, &delta) || !read_extended(in, &size) || size > rst_size(*in)) {
            return false;
        }
        number += delta;
        if (number == (success ? LOCATION_PATH : ECHO)) {
            answer->option = (rst_span){in->at, in->at + size};
        } else if (number == MAX_AGE && size <= 4) {
            answer->max_age = (uint32_t)rst_big_endian(in->at, (size_t)size);
        } else if (number == BLOCK1 && size <= 3) {
            *block_size = (uint16_t)(SMALLEST_BLOCK << (size ? in->at[size - 1] & 7 : 0));
        } else if (number % 2) {
            return false;
        }
        in->at += size;
    }
    return true;
}

static roost_status take_datagram(roost_node *node, uint8_t *datagram, size_t size, rst_answer *answer) {
    if (size < HEADER_SIZE || datagram[0] >> 6 != 1) {
        return ROOST_OK;
    }
    unsigned type = datagram[0] & 0xf0U;
    unsigned token_size = datagram[0] & 15U;
    uint8_t code = datagram[1];
    if (type >= ACKNOWLEDGEMENT && rst_big_endian(datagram + 2, 2) != node->message_id) {
        return ROOST_OK;
    }
    bool empty = code == 0 && token_size == 0 && size == HEADER_SIZE;
    if (type == RESET) {
        if (!empty) {
            return ROOST_OK;
        }
        node->code = 0;
        return ROOST_ACCEPTED;
    }
    if (type == ACKNOWLEDGEMENT && empty) {
        /* The answer will come on its own, and gets as long as a last retransmission would. */
        if (node->retransmissions < MAX_RETRANSMIT) {
            rst_set_timer(node, node->timer_length << (MAX_RETRANSMIT - node->retransmissions));
            node->retransmissions = MAX_RETRANSMIT;
        }
        return ROOST_OK;
    }

    bool success = code >> 5 == 2;
    uint16_t block_size = node->block_size;
    bool ours = (success || code >> 6 == 2) && token_size == TOKEN_SIZE && size >= HEADER_SIZE + TOKEN_SIZE &&
                rst_big_endian(datagram + HEADER_SIZE, TOKEN_SIZE) == token(node);
    if (ours) {
        answer->payload = (rst_span){datagram + HEADER_SIZE + TOKEN_SIZE, datagram + size};
        ours = read_options(answer, success, &block_size);
    }
    if (type == CONFIRMABLE) {
        datagram[0] = ours ? ACKNOWLEDGEMENT : RESET;
        datagram[1] = 0;
        node->config->transport->send(node->config->transport->context, datagram, HEADER_SIZE);
    }
    if (!ours) {
        return ROOST_OK;
    }
    if (success && has_more_blocks(node)) {
        node->block_offset += node->block_size;
        if (block_size < node->block_size) {
            node->block_size = block_size;
        }
        transmit_first(node);
        return ROOST_OK;
    }
    node->code = code;
    return code == CONTINUE ? ROOST_UNANSWERED : ROOST_ACCEPTED;
}

roost_status rst_continue_exchange(roost_node *node, rst_answer *answer) {
    const roost_transport *transport = node->config->transport;
    uint8_t *datagram = node->work + RST_VERIFY_ROOM;
    if (datagram < node->envelope_end) {
        datagram = node->envelope_end;
    }
    size_t size = transport->receive(transport->context, datagram, (size_t)(node->end - datagram));
    roost_status status = size > 0 ? take_datagram(node, datagram, size, answer) : ROOST_LISTENING;
    /* Also after a stray datagram, so that a stream of them cannot stop the timer. */
    if ((status == ROOST_OK || status == ROOST_LISTENING) && rst_time_left(node) == 0) {
        if (node->retransmissions == MAX_RETRANSMIT) {
            return ROOST_UNANSWERED;
        }
        node->retransmissions++;
        transmit(node);
    }
    return status;
}
