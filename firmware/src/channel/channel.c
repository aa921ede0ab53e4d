/* A sensor's duties inside the channel: when to shake hands, what to protect, and which answers to believe. */
#include "channel.h"

#include <string.h>

enum {
    REQUEST_TAG = 292,
    LONGEST_UNPROTECTED_PAUSE_S = 300,
    /* A multiple of every alignment. */
    STATE_ROOM = (sizeof(rst_channel_state) + 15) / 16 * 16,
    /* What the core needs until it has measured its registration, and the gateway's message_2 with its MAC's context.
     */
    LEAST_ROOM = 600
};

/* Keeps a key far from the limits of AES-CCM, and a Partial IV to three bytes. */
#define MESSAGES_IN_A_CONTEXT (UINT32_C(1) << 20)

static const char SIGNATURE_REQUIRED[] = "signature-required";

static roost_status start(roost_node *node) {
    const roost_config *config = node->config;
    const roost_session_ops *session = config->crypto->session;
    if (node->key_type != ROOST_KEY_ES256 || !session || !session->ccm || config->other_size > 0) {
        return ROOST_ERROR_ARGUMENT;
    }
    if (!config->random) {
        return ROOST_ERROR_RANDOM;
    }
    if (node->end - rst_queue(node) < STATE_ROOM + LEAST_ROOM) {
        return ROOST_ERROR_MEMORY;
    }
    node->end -= STATE_ROOM;
    memset(node->end, 0, STATE_ROOM);
    rst_channel(node)->must_sign = config->always_sign;
    return ROOST_OK;
}

/* It takes no number, so the counter stays within the gateway's window for the next signed request. */
static void put_bare_reading(roost_node *node) {
    if (node->unacknowledged <= UINT8_MAX) {
        node->unacknowledged++;
    }
    const uint8_t *payload = rst_put_reading(node);
    size_t size = (size_t)(node->out - payload);
    node->out = node->envelope;
    rst_put(node, payload, size);
    node->envelope_end = node->out;
    /* Only an answer shows whether the operator requires signatures. */
    node->confirmable |= !rst_channel(node)->bare_works;
}

static roost_status prepare(roost_node *node) {
    rst_channel_state *channel = rst_channel(node);
    if (channel->stage == RST_OPEN && !node->leaving &&
        (channel->was_leaving || channel->sent >= MESSAGES_IN_A_CONTEXT)) {
        channel->stage = RST_CLOSED;
    }
    channel->was_leaving = node->leaving;
    channel->echo_size = 0;
    roost_status status = ROOST_OK;
    if (channel->stage != RST_OPEN) {
        /* To the core, a handshake is a registration: after a failure it backs off, and starts over. */
        node->kind = RST_REGISTRATION;
        node->registered = channel->bare_works = false;
        status = rst_prepare_handshake(node);
    } else if (node->kind == RST_READING && !channel->must_sign) {
        put_bare_reading(node);
    } else {
        status = rst_sign(node);
    }
    if (status != ROOST_OK) {
        return status;
    }
    uint8_t next[ROOST_DIGEST_SIZE];
    if (!rst_hash(node, channel->chance, sizeof channel->chance, next)) {
        return ROOST_ERROR_CRYPTO;
    }
    memcpy(channel->chance, next, sizeof next);
    node->chance = channel->chance;
    return ROOST_OK;
}

/* The tag keeps a block that was held back from one upload out of another (RFC 9175, section 3). */
static void put_options_and_payload(roost_node *node) {
    rst_channel_state *channel = rst_channel(node);
    unsigned last = rst_put_options(node);
    if (channel->echo_size > 0) {
        rst_put_option_head(node, COAP_ECHO - last, channel->echo_size);
        rst_put(node, channel->echo, channel->echo_size);
        last = COAP_ECHO;
    }
    if (channel->stage == RST_OPEN && node->block_exponent < RST_NO_BLOCKS) {
        unsigned width = rst_width(channel->upload);
        rst_put_option_head(node, REQUEST_TAG - last, width);
        rst_put_big_endian(node, width, channel->upload);
    }
    rst_put_payload(node);
}

static bool send_handshake(roost_node *node) {
    put_options_and_payload(node);
    if (!rst_fits(node)) {
        return false;
    }
    rst_send(node);
    return true;
}

/* A retransmission is the same plaintext under the same number, and so the same bytes. */
static bool send_protected(roost_node *node) {
    rst_channel_state *channel = rst_channel(node);
    uint32_t number = channel->sent - (node->retransmissions > 0);
    if (node->block_offset == 0) {
        channel->upload = number;
    }
    rst_oscore_put_option(node, COAP_OSCORE, number);
    uint8_t *plaintext = node->out;
    rst_put_byte(node, rst_method(node));
    put_options_and_payload(node);
    rst_put_zeros(node, RST_TAG_SIZE);
    if (!rst_fits(node)) {
        return false;
    }
    channel->sent = number + 1;
    if (rst_oscore_seal(node, number, plaintext)) {
        rst_send(node);
    }
    return true;
}

static bool send(roost_node *node) {
    const rst_channel_state *channel = rst_channel(node);
    rst_put_header(node, COAP_POST);
    if (channel->stage == RST_AWAITING_2 || channel->stage == RST_AWAITING_4) {
        return send_handshake(node);
    }
    return channel->stage != RST_OPEN || channel->sent == UINT32_MAX || send_protected(node);
}

/* One forged 5.03 must not silence the node for a day. Without its options, it means the default minute. */
static uint8_t limit_pause(roost_node *node, uint8_t code) {
    const uint8_t *options = node->in;
    bool too_long = code >= COAP_SERVER_ERRORS && rst_read_options(node, COAP_ECHO) >= 0 &&
                    node->max_age > LONGEST_UNPROTECTED_PAUSE_S;
    node->in = too_long ? node->in_end : options;
    return code;
}

/* Anyone who saw the request could have sent this. So it never settles a pack: it means to wait, or to shake hands. */
static uint8_t open_unprotected(roost_node *node, uint8_t code) {
    if (code >= COAP_SERVER_ERRORS) {
        return limit_pause(node, code);
    }
    /* With Echo, the gateway has only missed the answer to its ping, and will try that again. */
    if (code >> 5 != 4 || rst_read_options(node, COAP_ECHO) < 0 || node->size > 0) {
        return 0;
    }
    rst_channel(node)->stage = RST_CLOSED;
    node->in = node->in_end;
    return COAP_UNAUTHORIZED;
}

static uint8_t open(roost_node *node, uint8_t code) {
    const rst_channel_state *channel = rst_channel(node);
    const uint8_t *options = node->in;
    if (channel->stage != RST_OPEN) {
        return channel->stage == RST_CLOSED ? 0 : limit_pause(node, code);
    }
    if (rst_read_options(node, COAP_OSCORE) < 0) {
        return 0;
    }
    if (node->content == options) {
        node->in = options;
        return open_unprotected(node, code);
    }
    return rst_oscore_open(node, channel->sent - 1) ? *node->in++ : 0;
}

/* A gateway that has restarted wants proof that a request is fresh (RFC 8613, appendix B.1.2), and a busy one wants it
 * of the address. The challenge to a registration is another, and has a text. */
static bool wants_echo(const roost_node *node) {
    return node->code == COAP_UNAUTHORIZED && node->size - 1 < RST_ECHO_MAX &&
           (rst_channel(node)->stage != RST_OPEN || node->kind != RST_REGISTRATION || rst_unread(node) == 0);
}

/* Only one Echo in a row is returned without a pause. */
static roost_status return_echo(roost_node *node) {
    rst_channel_state *channel = rst_channel(node);
    bool again = channel->echo_size > 0;
    channel->echo_size = (uint8_t)node->size;
    memcpy(channel->echo, node->content, node->size);
    if (again) {
        node->phase = RST_HOLDING;
        rst_back_off(node);
        return ROOST_REFUSED;
    }
    rst_begin_exchange(node);
    return ROOST_LISTENING;
}

static roost_status take(roost_node *node) {
    rst_channel_state *channel = rst_channel(node);
    bool success = node->code >> 5 == 2;
    if (wants_echo(node)) {
        return return_echo(node);
    }
    if (channel->stage != RST_OPEN) {
        return success ? rst_continue_handshake(node) : ROOST_ACCEPTED;
    }
    if (node->kind == RST_READING) {
        channel->bare_works |= success;
        channel->must_sign |= node->code == COAP_UNAUTHORIZED && rst_unread(node) >= sizeof SIGNATURE_REQUIRED - 1 &&
                              memcmp(node->in, SIGNATURE_REQUIRED, sizeof SIGNATURE_REQUIRED - 1) == 0;
    }
    return ROOST_ACCEPTED;
}

const roost_channel roost_oscore = {.start = start, .prepare = prepare, .send = send, .open = open, .take = take};
