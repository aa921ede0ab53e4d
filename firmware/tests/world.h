/* A node's surroundings, simulated: flash that can lose power, a clock that the test moves, and a scripted gateway. */
#ifndef WORLD_H
#define WORLD_H

#include "roost/crypto_bearssl.h"
#include "roost/crypto_psa.h"
#include "roost/crypto_sodium.h"
#include "roost/roost.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

enum {
    CON,
    NON,
    ACK,
    RST
};
enum {
    BANK = 2 * ROOST_SLOT_SIZE,
    GATEWAY_TIME = 1798185660
};

typedef struct {
    size_t size;
    uint8_t data[1200];
} blob;

/* Up to the end, or a quotation mark. */
blob hex(const char *digits);
blob text(const char *characters);
void append(blob *to, const void *data, size_t size);
void append_hex(blob *to, const char *digits);
void append_head(blob *to, unsigned major, uint64_t value);
void append_string(blob *to, unsigned major, const void *data, size_t size);
#define assert_blob(actual, expected)                                                                                  \
    do {                                                                                                               \
        blob left = actual;                                                                                            \
        blob right = expected;                                                                                         \
        assert_int_equal(left.size, right.size);                                                                       \
        assert_memory_equal(left.data, right.data, left.size);                                                         \
    } while (0)

typedef union {
    roost_bearssl_keys bearssl;
    roost_sodium_keys sodium;
    roost_psa_keys psa;
} any_keys;

/* Stands in for signatures where a test needs very many. It is no cryptography. */
extern const roost_crypto_ops quick_crypto;
/* The same in the shape of P-256, with a session whose HMAC and AES-CCM are real. */
extern const roost_crypto_ops quick_p256;

/* The node's last datagram, and the last whole request. */
typedef struct {
    blob datagram;
    unsigned type, method, message_id;
    size_t token_size;
    char route[256];
    int block; /* the Block1 value, or -1 */
    bool no_response;
    bool is_protected;
    uint64_t partial_iv; /* OSCORE's */
    blob echo;
    blob request_tag;
    blob envelope;
    bool whole;
    bool is_signed;
    size_t partial_iv_size;
    uint64_t number;
    blob payload;
} request;

/* What a power cut leaves of the bytes that were not yet written or erased. */
typedef enum {
    TEAR_CLEAN,
    TEAR_ONE_GARBLED,
    TEAR_REST_GARBLED
} tear;

typedef struct {
    roost_node *node;
    roost_status (*poll)(uint32_t *wait_ms); /* if not roost_poll */
    roost_config config;
    roost_transport transport;
    roost_storage storage;
    roost_crypto crypto;
    roost_crypto_ops ops;
    roost_session_ops session;
    any_keys keys;
    size_t memory_size;
    uint8_t *memory;

    uint32_t now;
    uint32_t wait_ms;
    uint32_t draws;
    blob fixed_key; /* if not empty, the key that the node makes */
    blob last_signed;

    uint8_t flash[2][BANK];
    uint8_t link_flash[2][BANK]; /* as a storage's context */
    uint8_t erased;
    unsigned writes, erases;
    bool reads_fail, writes_fail, writes_vanish;
    long bytes_until_cut; /* negative for never */
    tear tear;
    jmp_buf power_cut;

    char located[160]; /* the last address, or "default" */
    bool nothing_resolves;
    unsigned sent;
    blob last_datagram; /* as it was sent; the request has it decrypted */
    request request;
    blob inbox;

    any_keys gateway_keys;
    roost_key gateway_key;
    blob gateway_public_key;
    uint8_t gateway_identity[32];
    const char *handle;
} world_state;

extern world_state world;

void new_world(const roost_crypto_ops *crypto);
/* With the channel, and the session that goes with this cryptography. */
void new_channel_world(const roost_crypto_ops *crypto);
/* A cmocka setup, with Ed25519. */
int fresh_world(void **state);
#define TEST(name) cmocka_unit_test_setup(name, fresh_world)

roost_status boot(void);
roost_status factory_reset(void);
/* Polls past ROOST_OK. */
roost_status poll_node(void);
/* Lets the time pass that the last poll asked for, and polls. */
roost_status wait_and_poll(void);
const char *own_identity(void);
void boot_and_pair(void);
/* Queues the smallest reading, 21.5 named "t", and polls. */
roost_status publish(unsigned flags);

/* gateway.c */
void use_gateway_key(uint8_t seed_byte);
void receive_request(const uint8_t *datagram, size_t size);
/* An answer to the last request. `code` is decimal, as 204, and `options` is hex. */
blob answer(unsigned type, unsigned code, const char *options, blob payload);
/* Protects it if the request was. */
roost_status deliver(blob datagram);
roost_status deliver_as_it_is(blob datagram);
/* Delivers a piggybacked answer without payload. */
roost_status reply(unsigned code, const char *options);
roost_status reset(void);
blob pairing_payload(void);
blob sign_pairing(blob payload, uint64_t number);
blob pairing_answer(blob envelope);
roost_status accept_registration(void);
/* Answers the last request, expires in an hour, and goes on with `members` more members in `rest`, as hex. */
blob command_payload(const char *name, unsigned members, const char *rest);
blob sign_command(uint64_t id, blob payload);
blob command_answer(blob envelope);
roost_status give_command(uint64_t id, const char *name, unsigned members, const char *rest);

/* responder.c */
bool is_handshake(void);
/* Undoes OSCORE, if the datagram has it. */
blob unprotect(blob datagram);
/* `option` is OSCORE's, as hex. */
blob protect(blob datagram, const char *option);
/* {8: {1: P}} for the gateway, with a kid. */
blob gateway_credential(void);
/* Answers the last message_1. The identifiers and the EAD are as they are to be sent. */
blob plaintext_2(const char *connection, blob credential, const char *ead);
blob message_2(blob plaintext);
/* Checks the last message_3, and answers it. */
blob message_4(blob ead);
/* Whichever of the two is due. */
blob next_message(void);
roost_status answer_handshake(blob message);
/* From the node's message_1 on. */
roost_status shake_hands(void);

/* shared.c: the files under ROOST_SHARED. */
const char *shared_file(const char *path);
/* What follows the first `mark`. */
const char *after(const char *text, const char *mark);
/* The first value under this name in JSON, as hex. */
blob json_hex(const char *text, const char *name);
/* Says so if it is not set, in the words that make CTest report a skip. */
bool has_shared_folder(void);

#define MAX_AGE_0 "d001"

#endif
