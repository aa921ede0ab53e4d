/* The CoAP client: one request at a time, with retransmission (RFC 7252) and Block1 (RFC 7959). */
#ifndef RST_EXCHANGE_H
#define RST_EXCHANGE_H

#include "node.h"

#define RST_CODE(class, detail) ((class) << 5 | (detail))

enum {
    COAP_POST = 2,
    COAP_PUT = 3,
    COAP_UNAUTHORIZED = RST_CODE(4, 1),
    COAP_SERVER_ERRORS = RST_CODE(5, 0)
};
enum {
    COAP_ECHO = 252,
    COAP_PAYLOAD_MARKER = 0xff,
    /* As node->block_exponent. */
    RST_NO_BLOCKS = 7
};

/* Sends the request from its first block, under a new message ID. */
void rst_begin_exchange(roost_node *node);
/* ROOST_LISTENING, ROOST_OK (poll again), ROOST_UNANSWERED, or ROOST_ACCEPTED for any answer or a Reset. Then the
 * payload is the input, and node->content is the last Location-Path of a success or the Echo of a refusal. */
roost_status rst_continue_exchange(roost_node *node);

/* The rest is the parts of a datagram, for a channel to put together in its own way. */
static inline unsigned rst_method(const roost_node *node) {
    return node->kind == RST_READING ? COAP_PUT : COAP_POST;
}

/* Starts the datagram, after the envelope. */
void rst_put_header(roost_node *node, unsigned method);
/* Neither may reach 269. */
void rst_put_option_head(roost_node *node, unsigned delta, unsigned size);
/* Returns the last option's number. */
unsigned rst_put_options(roost_node *node);
void rst_put_payload(roost_node *node);
/* False if the datagram is too large, and smaller blocks remain to be tried. */
bool rst_fits(const roost_node *node);
void rst_send(const roost_node *node);
/* Leaves the payload as the input, and the last `wanted` option in node->content; if there is none, that is empty and
 * where the options began. Returns the block size that the gateway wants, or -1 for bad form or a critical option that
 * is not known. */
int rst_read_options(roost_node *node, unsigned wanted);

#endif
