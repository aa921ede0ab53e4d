#include "board.h"
#include "roost/crypto_bearssl.h"

static roost_bearssl_keys keys;

const roost_crypto board_crypto = {
    .ops = &roost_bearssl,
    .context = &keys,
#ifdef WITH_SESSION
    .session = &roost_bearssl_session,
#endif
};

size_t board_crypto_heap(void) {
    return 0;
}
