/* Mbed TLS needs a heap, and randomness to blind its arithmetic. */
#include "board.h"
#include "roost/crypto_psa.h"

extern uint8_t heap_start[], heap_end[];

static roost_psa_keys keys;
static size_t heap_used;

const roost_crypto board_crypto = {.ops = &roost_psa, .context = &keys};

size_t board_crypto_heap(void) {
    return heap_used;
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): newlib's name */
void *_sbrk(ptrdiff_t increment) {
    if ((size_t)increment > (uintptr_t)heap_end - (uintptr_t)heap_start - heap_used) {
        return (void *)-1;
    }
    heap_used += (size_t)increment;
    return heap_start + heap_used - increment;
}

psa_status_t mbedtls_psa_external_get_random(mbedtls_psa_external_random_context_t *context, uint8_t *output,
                                             size_t output_size, size_t *output_length) {
    (void)context;
    *output_length = output_size;
    return board_random.fill(NULL, output, output_size) ? PSA_SUCCESS : PSA_ERROR_INSUFFICIENT_ENTROPY;
}
