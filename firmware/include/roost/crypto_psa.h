/* P-256 through the PSA Crypto API: Mbed TLS, or a secure element behind it. */
#ifndef ROOST_CRYPTO_PSA_H
#define ROOST_CRYPTO_PSA_H

#include "roost/crypto.h"

#include <psa/crypto.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The context. With all of it zero, the private key is in storage, and is imported at each start. */
typedef struct roost_psa_keys {
    /* If not 0, PSA makes the key under this id and never gives it out. A key that has the id already is destroyed. */
    psa_key_id_t id;
    /* With an id: where the key lives. 0 means PSA_KEY_LIFETIME_PERSISTENT. */
    psa_key_lifetime_t lifetime;
    /* For hardware without deterministic ECDSA. Its generator must then be good at every signature. */
    bool randomized;
    /* Optional. Adds to the policy of the device's key, before that is made or imported. */
    void (*permit)(psa_key_attributes_t *attributes);
    /* Private. */
    psa_key_id_t imported;
    psa_key_id_t ephemeral;
} roost_psa_keys;

extern const roost_crypto_ops roost_psa;

/* In the target roost::psa_session, which needs Mbed TLS's own interfaces beside PSA's. */
extern const roost_session_ops roost_psa_session;
/* The `permit` that EDHOC needs. A key with an id keeps the policy that it was made with. */
void roost_psa_permit_agreement(psa_key_attributes_t *attributes);

#ifdef __cplusplus
}
#endif

#endif
