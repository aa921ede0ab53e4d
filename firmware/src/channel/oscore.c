#include "channel.h"

#include <string.h>

/* In the option's first byte. */
enum {
    PARTIAL_IV_SIZE_BITS = 0x07,
    HAS_KID = 0x08
};
enum {
    PARTIAL_IV_MAX = 5,
    AAD_ROOM = 32
};

/* As CBOR: no ID Context, the algorithm, and then the type and length of what is derived. */
static const char KEY_INFO[] = "\xf6\x0a\x63Key\x10";
static const char IV_INFO[] = "\xf6\x0a\x62IV\x0d";
/* An array of five, with the version and the algorithms. */
static const char AAD_START[] = "\x85\x01\x81\x0a";

static bool derive(roost_node *node, const rst_id *id, const char *info, uint8_t *output, size_t size) {
    uint8_t *begun = rst_begin_info(node);
    rst_put_byte(node, CBOR_ARRAY | 5);
    rst_put_bytes(node, id->bytes, id->size);
    rst_put_string(node, info);
    return rst_expand(node, begun, rst_channel(node)->handshake.key, output, size, false);
}

bool rst_oscore_derive(roost_node *node) {
    static const rst_id no_id;
    rst_channel_state *channel = rst_channel(node);
    rst_handshake *master = &channel->handshake;
    channel->sent = 0;
    return rst_extract(node, master->salt, master->secret, RST_AES_KEY_SIZE, master->key) &&
           derive(node, &channel->peer_id, KEY_INFO, channel->sender_key, RST_AES_KEY_SIZE) &&
           derive(node, &channel->own_id, KEY_INFO, channel->recipient_key, RST_AES_KEY_SIZE) &&
           derive(node, &no_id, IV_INFO, channel->common_iv, RST_NONCE_SIZE);
}

void rst_oscore_put_option(roost_node *node, unsigned delta, uint32_t number) {
    const rst_id *kid = &rst_channel(node)->peer_id;
    unsigned width = rst_width(number);
    rst_put_option_head(node, delta, 1 + width + kid->size);
    rst_put_byte(node, HAS_KID | width);
    rst_put_big_endian(node, width, number);
    rst_put(node, kid->bytes, kid->size);
    rst_put_byte(node, COAP_PAYLOAD_MARKER);
}

static void make_nonce(const rst_channel_state *channel, const rst_id *sender, uint64_t number, uint8_t *nonce) {
    memset(nonce, 0, RST_NONCE_SIZE);
    nonce[0] = sender->size;
    memcpy(nonce + 1 + RST_ID_MAX - sender->size, sender->bytes, sender->size);
    for (size_t i = RST_NONCE_SIZE; i-- > 0; number >>= 8) {
        nonce[i] ^= (uint8_t)(channel->common_iv[i] ^ number);
    }
}

/* A request and its answer have the same additional data. A datagram may leave no room for it in the work area. */
static bool apply(roost_node *node, bool encrypt, uint32_t request, const uint8_t *nonce, uint8_t *data, size_t size) {
    const roost_crypto *crypto = node->config->crypto;
    const rst_channel_state *channel = rst_channel(node);
    uint8_t *out = node->out;
    uint8_t aad[AAD_ROOM];
    node->out = aad;
    node->out_end = aad + sizeof aad;
    rst_begin_aad(node);
    uint8_t *external = node->out;
    rst_put_string(node, AAD_START);
    rst_put_bytes(node, channel->peer_id.bytes, channel->peer_id.size);
    rst_put_byte(node, CBOR_BYTES | rst_width(request));
    rst_put_big_endian(node, rst_width(request), request);
    rst_put_byte(node, CBOR_BYTES);
    rst_wrap(node, CBOR_BYTES, external);
    size_t aad_size = (size_t)(node->out - aad);
    node->out = out;
    node->out_end = node->end;
    const uint8_t *key = encrypt ? channel->sender_key : channel->recipient_key;
    return crypto->session->ccm(crypto->context, encrypt, key, nonce, aad, aad_size, data, size);
}

bool rst_oscore_seal(roost_node *node, uint32_t number, uint8_t *plaintext) {
    const rst_channel_state *channel = rst_channel(node);
    uint8_t nonce[RST_NONCE_SIZE];
    make_nonce(channel, &channel->peer_id, number, nonce);
    return !rst_overflowed(node) &&
           apply(node, true, number, nonce, plaintext, (size_t)(node->out - plaintext) - RST_TAG_SIZE);
}

bool rst_oscore_open(roost_node *node, uint32_t number) {
    const rst_channel_state *channel = rst_channel(node);
    unsigned flags = node->size > 0 ? node->content[0] : 0;
    unsigned width = flags & PARTIAL_IV_SIZE_BITS;
    /* Flags that are all zero are left out. Only a kid, which an answer does not need, may follow the Partial IV. */
    size_t known = flags ? 1 + width : 0;
    if (flags > (HAS_KID | PARTIAL_IV_SIZE_BITS) || width > PARTIAL_IV_MAX ||
        (flags & HAS_KID ? node->size < known : node->size != known) || rst_unread(node) <= RST_TAG_SIZE) {
        return false;
    }
    uint64_t own_number = 0;
    for (unsigned i = 1; i <= width; i++) {
        own_number = own_number << 8 | node->content[i];
    }
    uint8_t nonce[RST_NONCE_SIZE];
    make_nonce(channel, width ? &channel->own_id : &channel->peer_id, width ? own_number : number, nonce);
    node->in_end -= RST_TAG_SIZE;
    return apply(node, false, number, nonce, node->work + (node->in - node->work), rst_unread(node));
}
