/* Ed25519 from libsodium. The private key is in storage and in RAM. On a hosted system, call sodium_init first. */
#ifndef ROOST_CRYPTO_SODIUM_H
#define ROOST_CRYPTO_SODIUM_H

#include "roost/crypto.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The context. Its members are private. */
typedef struct roost_sodium_keys {
    uint8_t pair[64];
    uint8_t ephemeral[32];
} roost_sodium_keys;

extern const roost_crypto_ops roost_sodium;
/* In the target roost::sodium_session. It serves a radio link, but not a channel. */
extern const roost_session_ops roost_sodium_session;

#ifdef __cplusplus
}
#endif

#endif
