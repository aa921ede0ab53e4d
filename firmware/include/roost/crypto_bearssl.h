/* P-256 from BearSSL, in constant time also on a Cortex-M3. The private key is in storage and in RAM. */
#ifndef ROOST_CRYPTO_BEARSSL_H
#define ROOST_CRYPTO_BEARSSL_H

#include "roost/crypto.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The context. Its members are private. */
typedef struct roost_bearssl_keys {
    uint8_t secret[32];
    uint8_t point[65];
    uint8_t ephemeral[32];
} roost_bearssl_keys;

extern const roost_crypto_ops roost_bearssl;
/* In the target roost::bearssl_session. */
extern const roost_session_ops roost_bearssl_session;

#ifdef __cplusplus
}
#endif

#endif
