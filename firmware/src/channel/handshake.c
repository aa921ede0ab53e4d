/* Both credentials are CWT Claims Sets, sent by value. Only the key in one counts, and its hash is the identity. */
#include "channel.h"

#include "../record.h"

#include <string.h>

/* Labels, as their one byte of CBOR. */
enum {
    KCCS = 14,
    CONFIRMATION = 8,
    COSE_KEY = 1,
    X = CBOR_NEGATIVE | 1,
    Y = CBOR_NEGATIVE | 2
};

static const char ROUTE[] = "/.well-known/edhoc";
static const char METHOD_3_SUITE_2[] = "\x03\x02";
/* The EAD item that asks for the gateway's credential by value. */
static const char BY_VALUE[] = "\x0f";
static const char P256_KEY_UP_TO_X[] = "\xa4\x01\x02\x20\x01\x21";
/* {14: {8: {1: and then P. The credential starts at its third byte. */
static const uint8_t CARRYING[] = {CBOR_MAP | 1, KCCS, CBOR_MAP | 1, CONFIRMATION, CBOR_MAP | 1, COSE_KEY};
enum {
    CREDENTIAL_AT = 2
};

static void forget_handshake(roost_node *node) {
    const roost_crypto *crypto = node->config->crypto;
    crypto->session->discard(crypto->context);
    memset(&rst_channel(node)->handshake, 0, sizeof(rst_handshake));
}

static roost_status put_message_1(roost_node *node) {
    const roost_crypto *crypto = node->config->crypto;
    rst_channel_state *channel = rst_channel(node);
    forget_handshake(node);
    roost_status status = rst_next_number(node);
    if (status != ROOST_OK) {
        return status;
    }
    uint8_t *scratch = node->out;
    channel->own_id.size = (uint8_t)rst_width(node->sequence);
    rst_put_big_endian(node, channel->own_id.size, node->sequence);
    memcpy(channel->own_id.bytes, scratch, channel->own_id.size);

    uint8_t public_key[2 * RST_COORDINATE_SIZE];
    if (!rst_draw_seed(node->config->random, scratch)) {
        return ROOST_ERROR_RANDOM;
    }
    bool made = crypto->session->ephemeral(crypto->context, scratch, &channel->handshake.ephemeral, public_key);
    memcpy(channel->chance, scratch + ROOST_SEED_SIZE, sizeof channel->chance);
    memset(scratch, 0, (size_t)2 * ROOST_SEED_SIZE);
    node->out = scratch;
    rst_put_byte(node, CBOR_TRUE);
    return made && rst_edhoc_put_1(node, METHOD_3_SUITE_2, public_key, BY_VALUE) ? ROOST_OK : ROOST_ERROR_CRYPTO;
}

static roost_status put_message_3(roost_node *node) {
    uint8_t id[sizeof CARRYING + ROOST_PUBLIC_KEY_MAX];
    memcpy(id, CARRYING, sizeof CARRYING);
    rst_edhoc_put_id(node, &rst_channel(node)->peer_id);
    bool made =
        roost_public_key(node, id + sizeof CARRYING) &&
        rst_edhoc_put_3(node, (rst_span){id, sizeof id}, (rst_span){id + CREDENTIAL_AT, sizeof id - CREDENTIAL_AT});
    return made ? ROOST_OK : ROOST_ERROR_CRYPTO;
}

roost_status rst_prepare_handshake(roost_node *node) {
    rst_channel_state *channel = rst_channel(node);
    bool proving = channel->stage == RST_PROVING;
    channel->stage = RST_CLOSED;
    node->out = node->work;
    rst_put(node, ROUTE, sizeof ROUTE);
    node->envelope = node->out;
    roost_status status = proving ? put_message_3(node) : put_message_1(node);
    node->envelope_end = node->out;
    if (status == ROOST_OK) {
        channel->stage = proving ? RST_AWAITING_4 : RST_AWAITING_2;
    }
    return status;
}

/* Goes on to the value under this label, in the map at node->in. */
static bool enter(roost_node *node, unsigned label) {
    for (size_t left = rst_read(node) == CBOR_MAP ? (size_t)node->value : 0; left > 0; left--) {
        const uint8_t *name = node->in;
        if (!rst_skip(node)) {
            break;
        }
        if (*name == label) {
            return true;
        }
        if (!rst_skip(node)) {
            break;
        }
    }
    return false;
}

static bool take_coordinate(roost_node *node, const uint8_t *credential, unsigned label, uint8_t *coordinate) {
    node->in = credential;
    if (!enter(node, CONFIRMATION) || !enter(node, COSE_KEY) || !enter(node, label) || rst_read(node) != CBOR_BYTES ||
        node->size != RST_COORDINATE_SIZE) {
        return false;
    }
    memcpy(coordinate, node->content, RST_COORDINATE_SIZE);
    return true;
}

/* The key is taken to be on P-256, whatever else the credential says. The agreement fails if it is not. */
static bool identify(roost_node *node, const uint8_t *point) {
    rst_handshake *handshake = &rst_channel(node)->handshake;
    node->out = node->work;
    rst_put_string(node, P256_KEY_UP_TO_X);
    rst_put_bytes(node, point, RST_COORDINATE_SIZE);
    rst_put_byte(node, Y);
    rst_put_bytes(node, point + RST_COORDINATE_SIZE, RST_COORDINATE_SIZE);
    bool hashed = rst_hash(node, node->work, ROOST_PUBLIC_KEY_MAX, handshake->secret);
    memcpy(handshake->gateway, handshake->secret, ROOST_IDENTITY_SIZE);
    return hashed;
}

static bool check_message_2(roost_node *node) {
    uint8_t point[2 * RST_COORDINATE_SIZE];
    rst_proof proof;
    if (!rst_edhoc_open_2(node, &proof)) {
        return false;
    }
    node->in = proof.id.bytes;
    if (!enter(node, KCCS)) {
        return false;
    }
    const uint8_t *start = node->in;
    if (!rst_skip(node)) {
        return false;
    }
    const rst_span credential = {start, (size_t)(node->in - start)};
    return take_coordinate(node, start, X, point) && take_coordinate(node, start, Y, point + RST_COORDINATE_SIZE) &&
           rst_edhoc_check_2(node, &proof, credential, point) && identify(node, point);
}

/* The node shows its identity only to the trusted gateway. It pins one only when that has admitted it. */
roost_status rst_continue_handshake(roost_node *node) {
    const roost_crypto *crypto = node->config->crypto;
    rst_channel_state *channel = rst_channel(node);
    bool last = channel->stage == RST_AWAITING_4;
    bool sound =
        last ? rst_edhoc_check_4(node) && rst_edhoc_export(node) && rst_oscore_derive(node) : check_message_2(node);
    roost_status status = sound ? rst_check_trust(node, channel->handshake.gateway, last) : ROOST_UNVERIFIED;
    if (status == ROOST_PAIRED && !last) {
        crypto->session->discard(crypto->context);
        channel->stage = RST_PROVING;
        return ROOST_OK;
    }
    forget_handshake(node);
    if (status == ROOST_PAIRED) {
        channel->stage = RST_OPEN;
        return ROOST_SECURED;
    }
    channel->stage = RST_CLOSED;
    rst_tick(node);
    rst_back_off(node);
    return status;
}
