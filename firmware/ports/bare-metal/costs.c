/* Prints what each operation of board_crypto costs, for tools/costs.py. Its key is a constant, so that runs agree. */
#include "board.h"
#include "channel/channel.h"
#include "link/link.h"

#include <string.h>

enum {
    PAINT = 0xc5,
    OWN_FRAME = 24,
    SMALLEST_SIGNED_READING = 104
};

extern uint8_t stack_limit[];

static const uint8_t seed[ROOST_SEED_SIZE] = "a fixed key, for measuring only";
static uint8_t record[ROOST_KEY_RECORD_SIZE];
static uint8_t public_key[64];
static uint8_t message[SMALLEST_SIGNED_READING];
static uint8_t signature[ROOST_SIGNATURE_SIZE];
static roost_key key;

#ifdef __AVR__
static uint32_t cycles_or_instructions(void) {
    return board_clock.milliseconds(NULL) * 16000;
}
#else
/* Under QEMU's -icount shift=0 an instruction takes 1 ns, and timer 0 counts down at 25 MHz. */
static uint32_t cycles_or_instructions(void) {
    volatile uint32_t *timer = (volatile uint32_t *)0x40000000;
    if (timer[0] == 0) {
        timer[1] = timer[2] = UINT32_MAX;
        timer[0] = 1;
    }
    return ~timer[1] * 40;
}
#endif

static bool make_key(const roost_crypto_ops *ops, void *context) {
    return ops->generate(context, ops->signing_type, seed, record) &&
           ops->open(context, ops->signing_type, record, &key) && ops->public_key(context, key, public_key);
}

static bool sign(const roost_crypto_ops *ops, void *context) {
    return ops->sign(context, key, message, sizeof message, signature);
}

static bool verify(const roost_crypto_ops *ops, void *context) {
    return ops->verify(context, ops->signing_type, public_key, message, sizeof message, signature);
}

#ifdef WITH_OSCORE
/* The curve's share of a handshake. The node's own key stands in for the gateway's two. */
static bool set_up(const roost_crypto_ops *ops, void *context) {
    (void)ops;
    const roost_session_ops *session = board_crypto.session;
    roost_key ephemeral;
    return session->ephemeral(context, seed, &ephemeral, signature) &&
           session->agree(context, ephemeral, public_key, RST_COORDINATE_SIZE, signature) &&
           session->agree(context, ephemeral, public_key, sizeof public_key, signature) &&
           session->agree(context, key, public_key, RST_COORDINATE_SIZE, signature);
}

/* The smallest reading's plaintext and additional data, and the hash that gives its token. */
static bool protect(const roost_crypto_ops *ops, void *context) {
    return ops->sha256(context, seed, sizeof seed, signature) &&
           board_crypto.session->ccm(context, true, seed, seed, seed, 24, message, 20);
}
#endif

#ifdef WITH_RADIO
static bool set_up(const roost_crypto_ops *ops, void *context) {
    const roost_session_ops *session = board_crypto.session;
    uint8_t secret[sizeof public_key];
    roost_key ephemeral;
    return session->ephemeral(context, seed, &ephemeral, secret) &&
           session->agree(context, ephemeral, public_key, sizeof public_key, secret) && sign(ops, context) &&
           verify(ops, context);
}

static bool set_up_with_rsa(const roost_crypto_ops *ops, void *context) {
    static uint8_t modulus[RST_MODULUS_SIZE];
    static uint8_t ciphertext[RST_MODULUS_SIZE];
    memset(modulus, PAINT, sizeof modulus);
    return rst_rsa_encrypt(modulus, seed, seed, ciphertext) && sign(ops, context) && verify(ops, context);
}

/* A full frame at ENC-MIC-32. */
static bool protect(const roost_crypto_ops *ops, void *context) {
    (void)ops, (void)context;
    static uint8_t frame[ROOST_FRAME_MAX];
    return rst_ccm_star(NULL, true, seed, seed, frame, 14, frame + 14, sizeof frame - 18, 4);
}
#endif

static __attribute__((noinline)) void measure(const char *name, bool (*operation)(const roost_crypto_ops *, void *)) {
    volatile uint8_t top = 0;
    volatile uint8_t *lowest = stack_limit;
    for (volatile uint8_t *at = lowest; (uintptr_t)at < (uintptr_t)&top - OWN_FRAME; at++) {
        *at = PAINT;
    }
    uint32_t start = cycles_or_instructions();
    bool worked = operation(board_crypto.ops, board_crypto.context);
    uint32_t work = cycles_or_instructions() - start;
    while (*lowest == PAINT) {
        lowest++;
    }
    board_report(worked && lowest != stack_limit ? name : "failed", (int32_t)work);
    board_report("stack", (int32_t)((uintptr_t)&top - (uintptr_t)lowest));
}

int main(void) {
    board_start();
    measure("generate", make_key);
    measure("sign", sign);
    measure("verify", verify);
#ifdef WITH_SESSION
    measure("setup", set_up);
    measure("protect", protect);
#endif
#ifdef WITH_OSCORE
    board_report("state", sizeof(rst_channel_state));
#endif
#ifdef WITH_RADIO
    measure("rsa", set_up_with_rsa);
    board_report("state", sizeof(rst_link));
#endif
    board_report("heap", (int32_t)board_crypto_heap());
    board_report("node", sizeof(roost_node));
    for (;;) {
        board_doze();
    }
}
