#include "board.h"
#include "roost/crypto_sodium.h"

static roost_sodium_keys keys;

const roost_crypto board_crypto = {.ops = &roost_sodium, .context = &keys};

size_t board_crypto_heap(void) {
    return 0;
}
