/* What bearssl.c and bearssl_session.c agree on. */
#ifndef RST_BEARSSL_P256_H
#define RST_BEARSSL_P256_H

#include "roost/crypto_bearssl.h"

#include <bearssl.h>

/* The 15-bit code avoids long multiplications, whose time on a Cortex-M3 depends on their operands. */
#define CURVE (&br_ec_p256_m15)

enum {
    SIGNING_KEY = 1,
    EPHEMERAL_KEY = 2,
    SECRET_SIZE = 32,
    POINT_SIZE = 65,
    UNCOMPRESSED = 4
};

#endif
