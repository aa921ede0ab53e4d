#include "channel.h"

#include <string.h>

/* The labels of EDHOC_KDF. Each IV's follows its key's. */
enum {
    KEYSTREAM_2 = 0,
    SALT_3E2M = 1,
    MAC_2 = 2,
    K_3 = 3,
    SALT_4E3M = 5,
    MAC_3 = 6,
    PRK_OUT = 7,
    K_4 = 8,
    PRK_EXPORTER = 10
};
/* The exporter's labels. */
enum {
    MASTER_SECRET = 0,
    MASTER_SALT = 1
};
enum {
    MAC_SIZE = 8,
    MASTER_SALT_SIZE = 8,
    KID = 4
};

typedef struct {
    uint8_t key[RST_AES_KEY_SIZE];
    uint8_t nonce[RST_NONCE_SIZE];
} cipher;

static rst_handshake *handshake(const roost_node *node) {
    return &rst_channel(node)->handshake;
}

static void put_span(roost_node *node, rst_span span) {
    rst_put(node, span.bytes, span.size);
}

static rst_span read_since(const roost_node *node, const uint8_t *start) {
    return (rst_span){start, (size_t)(node->in - start)};
}

/* Like rst_read, but EDHOC's CBOR is deterministic: a head that could be shorter is invalid. */
static int read_shortest(roost_node *node) {
    int major = rst_read(node);
    unsigned info = node->initial & 0x1fU;
    if (major == CBOR_INVALID || info < CBOR_ONE_BYTE_FOLLOWS) {
        return major;
    }
    uint64_t argument = major == CBOR_BYTES || major == CBOR_TEXT ? node->size : node->value;
    bool shortest = argument >= CBOR_ONE_BYTE_FOLLOWS && 2 * rst_width(argument) > 1U << (info - CBOR_ONE_BYTE_FOLLOWS);
    return shortest ? major : CBOR_INVALID;
}

static bool next_is(const roost_node *node, int major) {
    return rst_unread(node) > 0 && (*node->in & 0xe0) == major;
}

/* An identifier of one such byte stands for itself, and never in a byte string (section 3.3.2). */
static bool is_whole_integer(unsigned byte) {
    return byte < CBOR_BYTES && (byte & 0x1f) < CBOR_ONE_BYTE_FOLLOWS;
}

static bool read_identifier(roost_node *node) {
    if (rst_unread(node) > 0 && is_whole_integer(*node->in)) {
        return rst_take(node, 1);
    }
    return read_shortest(node) == CBOR_BYTES && (node->size != 1 || !is_whole_integer(*node->content));
}

void rst_edhoc_put_id(roost_node *node, const rst_id *id) {
    if (id->size == 1 && is_whole_integer(id->bytes[0])) {
        rst_put_byte(node, id->bytes[0]);
    } else {
        rst_put_bytes(node, id->bytes, id->size);
    }
}

/* A lone kid must stand without its map (section 3.5.3.2). */
static bool read_credential_id(roost_node *node) {
    const uint8_t *start = node->in;
    if (!next_is(node, CBOR_MAP)) {
        return read_identifier(node);
    }
    return rst_skip(node) && (start[0] != (CBOR_MAP | 1) || start[1] != KID);
}

/* No item is known, so a critical one, whose label is negative, ends the handshake. */
static bool skip_ead(roost_node *node) {
    while (rst_unread(node) > 0) {
        if (read_shortest(node) != CBOR_UNSIGNED || (next_is(node, CBOR_BYTES) && read_shortest(node) != CBOR_BYTES)) {
            return false;
        }
    }
    return true;
}

/* Takes a message that is one byte string, and returns its content, moved to leave the most room after it. */
static uint8_t *take_message(roost_node *node, size_t shortest) {
    if (read_shortest(node) != CBOR_BYTES || node->size < shortest || rst_unread(node) > 0) {
        return NULL;
    }
    node->out = node->work;
    rst_put(node, node->content, node->size);
    node->in = node->work;
    node->in_end = node->out;
    return node->work;
}

static void put_transcript(roost_node *node) {
    rst_put_bytes(node, handshake(node)->transcript, ROOST_DIGEST_SIZE);
}

static bool hash_into_transcript(roost_node *node, const uint8_t *start) {
    return !rst_overflowed(node) && rst_hash(node, start, (size_t)(node->out - start), handshake(node)->transcript);
}

static bool extend_transcript(roost_node *node, rst_span plaintext, rst_span credential) {
    uint8_t *start = node->out;
    put_transcript(node);
    put_span(node, plaintext);
    put_span(node, credential);
    bool hashed = hash_into_transcript(node, start);
    node->out = start;
    return hashed;
}

/* EDHOC_KDF under the latest key, for the context written since `context`. */
static bool finish_kdf(roost_node *node, uint8_t *begun, uint8_t *context, uint8_t *output, size_t size, bool mask) {
    rst_wrap(node, CBOR_BYTES, context);
    rst_put_head(node, CBOR_UNSIGNED, size);
    return rst_expand(node, begun, handshake(node)->key, output, size, mask);
}

/* The context is the transcript, or nothing. */
static bool kdf(roost_node *node, unsigned label, size_t context_size, uint8_t *output, size_t size, bool mask) {
    uint8_t *begun = rst_begin_info(node);
    rst_put_byte(node, label);
    uint8_t *context = node->out;
    rst_put(node, handshake(node)->transcript, context_size);
    return finish_kdf(node, begun, context, output, size, mask);
}

static bool derive(roost_node *node, unsigned label, uint8_t *output, size_t size) {
    return kdf(node, label, ROOST_DIGEST_SIZE, output, size, false);
}

static bool make_mac(roost_node *node, unsigned label, const rst_proof *proof, rst_span credential, uint8_t *mac) {
    uint8_t *begun = rst_begin_info(node);
    rst_put_byte(node, label);
    uint8_t *context = node->out;
    put_span(node, proof->connection);
    if ((proof->id.bytes[0] & 0xe0) != CBOR_MAP) {
        rst_put_big_endian(node, 2, (unsigned)(CBOR_MAP | 1) << 8 | KID);
        if (is_whole_integer(proof->id.bytes[0])) {
            rst_put_byte(node, CBOR_BYTES | 1);
        }
    }
    put_span(node, proof->id);
    put_transcript(node);
    put_span(node, credential);
    put_span(node, proof->ead);
    return finish_kdf(node, begun, context, mac, MAC_SIZE, false);
}

/* The next key, from a salt and one more shared secret. */
static bool mix(roost_node *node, const uint8_t *salt, roost_key own, const uint8_t *peer, size_t size) {
    const roost_crypto *crypto = node->config->crypto;
    rst_handshake *state = handshake(node);
    return crypto->session->agree(crypto->context, own, peer, size, state->secret) &&
           rst_extract(node, salt, state->secret, sizeof state->secret, state->key);
}

static bool derive_cipher(roost_node *node, unsigned label, cipher *made) {
    return derive(node, label, made->key, sizeof made->key) && derive(node, label + 1, made->nonce, sizeof made->nonce);
}

/* With the additional data written since `aad`. */
static bool apply(roost_node *node, bool encrypt, const cipher *with, uint8_t *aad, uint8_t *data, size_t size) {
    const roost_crypto *crypto = node->config->crypto;
    bool done = !rst_overflowed(node) && crypto->session->ccm(crypto->context, encrypt, with->key, with->nonce, aad,
                                                              (size_t)(node->out - aad), data, size);
    node->out = aad;
    return done;
}

static uint8_t *put_aad(roost_node *node) {
    uint8_t *aad = node->out;
    rst_begin_aad(node);
    put_transcript(node);
    return aad;
}

bool rst_edhoc_put_1(roost_node *node, const char *offer, const uint8_t *x, const char *ead) {
    const uint8_t *message = node->out;
    rst_put_string(node, offer);
    rst_put_bytes(node, x, RST_COORDINATE_SIZE);
    rst_edhoc_put_id(node, &rst_channel(node)->own_id);
    rst_put_string(node, ead);
    return hash_into_transcript(node, message);
}

/* Equal identifiers would give both directions one key and the same nonces. */
static bool read_peer_id(roost_node *node) {
    rst_channel_state *channel = rst_channel(node);
    if (!read_identifier(node) || node->size > RST_ID_MAX ||
        (node->size == channel->own_id.size && memcmp(node->content, channel->own_id.bytes, node->size) == 0)) {
        return false;
    }
    channel->peer_id.size = (uint8_t)node->size;
    memcpy(channel->peer_id.bytes, node->content, node->size);
    return true;
}

static bool read_plaintext_2(roost_node *node, rst_proof *proof) {
    const uint8_t *plaintext = node->in;
    if (!read_peer_id(node)) {
        return false;
    }
    proof->connection = read_since(node, plaintext);
    const uint8_t *id = node->in;
    if (!read_credential_id(node)) {
        return false;
    }
    proof->id = read_since(node, id);
    if (read_shortest(node) != CBOR_BYTES || node->size != MAC_SIZE) {
        return false;
    }
    proof->mac = node->content;
    proof->ead = (rst_span){node->in, rst_unread(node)};
    proof->plaintext = (rst_span){plaintext, (size_t)(node->in_end - plaintext)};
    return skip_ead(node);
}

bool rst_edhoc_open_2(roost_node *node, rst_proof *proof) {
    rst_handshake *state = handshake(node);
    /* HKDF gives no more keystream than this. */
    uint8_t *message =
        rst_unread(node) <= (size_t)UINT8_MAX * ROOST_DIGEST_SIZE ? take_message(node, RST_COORDINATE_SIZE) : NULL;
    if (!message) {
        return false;
    }
    memcpy(state->peer_ephemeral, message, RST_COORDINATE_SIZE);
    node->in += RST_COORDINATE_SIZE;
    uint8_t *start = node->out;
    rst_put_bytes(node, message, RST_COORDINATE_SIZE);
    put_transcript(node);
    bool hashed = hash_into_transcript(node, start);
    node->out = start;
    return hashed && mix(node, state->transcript, state->ephemeral, message, RST_COORDINATE_SIZE) &&
           kdf(node, KEYSTREAM_2, ROOST_DIGEST_SIZE, message + RST_COORDINATE_SIZE, rst_unread(node), true) &&
           read_plaintext_2(node, proof);
}

bool rst_edhoc_check_2(roost_node *node, const rst_proof *proof, rst_span credential, const uint8_t *public_key) {
    rst_handshake *state = handshake(node);
    uint8_t mac[MAC_SIZE];
    if (!derive(node, SALT_3E2M, state->salt, sizeof state->salt) ||
        !mix(node, state->salt, state->ephemeral, public_key, (size_t)2 * RST_COORDINATE_SIZE) ||
        !make_mac(node, MAC_2, proof, credential, mac)) {
        return false;
    }
    return rst_same_secret(mac, proof->mac, MAC_SIZE) && extend_transcript(node, proof->plaintext, credential);
}

bool rst_edhoc_put_3(roost_node *node, rst_span id, rst_span credential) {
    rst_handshake *state = handshake(node);
    const rst_proof proof = {.id = id};
    uint8_t mac[MAC_SIZE];
    cipher third;
    if (!derive_cipher(node, K_3, &third) || !derive(node, SALT_4E3M, state->salt, sizeof state->salt) ||
        !mix(node, state->salt, node->key, state->peer_ephemeral, RST_COORDINATE_SIZE) ||
        !make_mac(node, MAC_3, &proof, credential, mac)) {
        return false;
    }
    uint8_t *plaintext = node->out;
    put_span(node, id);
    rst_put_bytes(node, mac, MAC_SIZE);
    size_t size = (size_t)(node->out - plaintext);
    rst_put_zeros(node, RST_TAG_SIZE);
    uint8_t *aad = put_aad(node);
    if (!extend_transcript(node, (rst_span){plaintext, size}, credential) ||
        !apply(node, true, &third, aad, plaintext, size)) {
        return false;
    }
    rst_wrap(node, CBOR_BYTES, plaintext);
    return true;
}

bool rst_edhoc_check_4(roost_node *node) {
    uint8_t *message = take_message(node, RST_TAG_SIZE);
    cipher fourth;
    if (!message || !derive_cipher(node, K_4, &fourth)) {
        return false;
    }
    node->in_end -= RST_TAG_SIZE;
    return apply(node, false, &fourth, put_aad(node), message, rst_unread(node)) && skip_ead(node);
}

bool rst_edhoc_export(roost_node *node) {
    rst_handshake *state = handshake(node);
    memset(state->salt, 0, sizeof state->salt);
    return derive(node, PRK_OUT, state->key, sizeof state->key) &&
           kdf(node, PRK_EXPORTER, 0, state->key, sizeof state->key, false) &&
           kdf(node, MASTER_SECRET, 0, state->secret, RST_AES_KEY_SIZE, false) &&
           kdf(node, MASTER_SALT, 0, state->salt, MASTER_SALT_SIZE, false);
}
