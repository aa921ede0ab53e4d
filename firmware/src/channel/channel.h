/* The channel's state, and what its files offer one another. They compute in the node's work area, from node->out on,
 * and leave node->out as it was unless they say that they write.
 *
 * No key is ever stored. Each handshake has a number of the node's stored counter in its transcript, so that its keys
 * are new even if the randomness repeats after a power cut. OSCORE can then count from 0, in memory.
 */
#ifndef RST_CHANNEL_H
#define RST_CHANNEL_H

#include "../exchange.h"

enum {
    RST_ID_MAX = 7,
    RST_AES_KEY_SIZE = 16,
    RST_NONCE_SIZE = 13,
    RST_TAG_SIZE = 8,
    RST_COORDINATE_SIZE = 32
};

typedef enum {
    RST_CLOSED,
    RST_AWAITING_2,
    RST_PROVING, /* message_3 is next */
    RST_AWAITING_4,
    RST_OPEN
} rst_stage;

typedef struct {
    const uint8_t *bytes;
    size_t size;
} rst_span;

/* A connection identifier, which is also the Recipient ID of the end that chose it. */
typedef struct {
    uint8_t size;
    uint8_t bytes[RST_ID_MAX];
} rst_id;

/* Erased when the handshake ends. */
typedef struct {
    uint8_t key[ROOST_DIGEST_SIZE]; /* the latest PRK */
    uint8_t transcript[ROOST_DIGEST_SIZE];
    uint8_t salt[ROOST_DIGEST_SIZE];
    uint8_t secret[ROOST_DIGEST_SIZE];
    uint8_t peer_ephemeral[RST_COORDINATE_SIZE];
    uint8_t gateway[ROOST_IDENTITY_SIZE];
    roost_key ephemeral;
} rst_handshake;

typedef struct {
    uint8_t stage;
    uint8_t echo_size;
    bool must_sign;
    bool bare_works; /* an unsigned reading was accepted in this context */
    bool was_leaving;
    uint32_t sent;   /* how many Partial IVs are used */
    uint32_t upload; /* that of the first block */
    rst_id own_id;
    rst_id peer_id;
    uint8_t sender_key[RST_AES_KEY_SIZE];
    uint8_t recipient_key[RST_AES_KEY_SIZE];
    uint8_t common_iv[RST_NONCE_SIZE];
    uint8_t echo[RST_ECHO_MAX];
    uint8_t chance[ROOST_DIGEST_SIZE];
    rst_handshake handshake;
} rst_channel_state;

static inline rst_channel_state *rst_channel(const roost_node *node) {
    return (rst_channel_state *)(void *)node->end;
}

/* derive.c */
void rst_put_bytes(roost_node *node, const uint8_t *bytes, size_t size);
void rst_put_zeros(roost_node *node, size_t size);
/* HKDF-Extract, for a salt of 32 bytes. */
bool rst_extract(const roost_node *node, const uint8_t *salt, const uint8_t *secret, size_t size, uint8_t *key);
/* HKDF-Expand: begin, write the info, and expand. The output replaces what is there, or masks it. */
uint8_t *rst_begin_info(roost_node *node);
bool rst_expand(roost_node *node, uint8_t *begun, const uint8_t *key, uint8_t *output, size_t size, bool mask);
/* Writes COSE's Enc_structure up to its external AAD. */
void rst_begin_aad(roost_node *node);

/* edhoc.c: the initiator of RFC 9528, for method 3 with cipher suite 2. */
typedef struct {
    rst_span plaintext;
    rst_span connection; /* C_R as it was sent */
    rst_span id;         /* ID_CRED_R as it was sent */
    const uint8_t *mac;
    rst_span ead;
} rst_proof;

/* Writes message_1. `offer` is its method and suites. */
bool rst_edhoc_put_1(roost_node *node, const char *offer, const uint8_t *x, const char *ead);
/* Decrypts and parses the input, which moves to the start of the work area. */
bool rst_edhoc_open_2(roost_node *node, rst_proof *proof);
bool rst_edhoc_check_2(roost_node *node, const rst_proof *proof, rst_span credential, const uint8_t *public_key);
void rst_edhoc_put_id(roost_node *node, const rst_id *id);
/* Writes message_3. `id` is ID_CRED_I as it is to be sent. */
bool rst_edhoc_put_3(roost_node *node, rst_span id, rst_span credential);
bool rst_edhoc_check_4(roost_node *node);
/* Leaves OSCORE's Master Secret in the handshake's `secret`, and its Master Salt, padded with zeros, in `salt`. */
bool rst_edhoc_export(roost_node *node);

/* handshake.c: EDHOC as the node's requests, with Roost's identities. */
roost_status rst_prepare_handshake(roost_node *node);
/* Takes message_2 or message_4. */
roost_status rst_continue_handshake(roost_node *node);

/* oscore.c: the client of RFC 8613, with the default algorithms and no ID Context. */
enum {
    COAP_OSCORE = 9
};

/* From what rst_edhoc_export leaves. */
bool rst_oscore_derive(roost_node *node);
/* Writes the option for a request, and the payload marker. */
void rst_oscore_put_option(roost_node *node, unsigned delta, uint32_t number);
/* Encrypts from `plaintext` on, where the last RST_TAG_SIZE bytes written are the room for the tag. */
bool rst_oscore_seal(roost_node *node, uint32_t number, uint8_t *plaintext);
/* Decrypts the input as the answer to that number, with the option in node->content, and makes the plaintext the input.
 */
bool rst_oscore_open(roost_node *node, uint32_t number);

#endif
