/* A transport over an IEEE 802.15.4 radio: frame security, 6LoWPAN, and the negotiation of the key, as docs/radio.md
 * has them. It is the target roost::link, and takes AES, CCM and RSA from BearSSL.
 *
 * Structures only ever gain members at their end, where zero means "as before".
 */
#ifndef ROOST_LINK_H
#define ROOST_LINK_H

#include "roost/roost.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Without the FCS, which is the radio's job. */
#define ROOST_FRAME_MAX 125

/* In the gateway's order of preference. */
typedef enum roost_link_level {
    ROOST_LEVEL_NONE = 0x01,
    ROOST_LEVEL_ENC = 0x02, /* like NONE, it lets anyone forge a frame */
    ROOST_LEVEL_MIC_32 = 0x04,
    ROOST_LEVEL_ENC_MIC_32 = 0x08, /* the strongest that keeps the smallest signed reading in one frame */
    ROOST_LEVEL_MIC_64 = 0x10,
    ROOST_LEVEL_ENC_MIC_64 = 0x20,
    ROOST_LEVEL_MIC_128 = 0x40,
    ROOST_LEVEL_ENC_MIC_128 = 0x80
} roost_link_level;

#define ROOST_EXCHANGE_ECDH 1U
#define ROOST_EXCHANGE_RSA 2U

typedef struct roost_aes {
    void *context;
    /* Encrypts one block of 16 bytes in place, under a key of 16. */
    void (*encrypt)(void *context, const uint8_t *key, uint8_t *block);
} roost_aes;

/* It must outlive the link, unchanged, as must all that it points to. */
typedef struct roost_link_config {
    /* Its datagrams are frames of up to ROOST_FRAME_MAX bytes. Only `send` and `receive` are used. */
    const roost_transport *radio;

    /* The rest is optional. */
    const roost_aes *aes;         /* the radio's own; NULL computes AES in software */
    const roost_storage *storage; /* two more banks, for the key and its counters; NULL negotiates at every boot */
    const uint8_t *address;       /* the EUI-64, most significant byte first; NULL makes one from the identity */
    uint16_t pan;                 /* 0 means 0x5253 */
    uint8_t exchanges;            /* those to offer; 0 means ROOST_EXCHANGE_ECDH */
    roost_link_level minimum;     /* no level with a shorter MIC, or without its encryption; 0 means MIC_32 */
    roost_link_level maximum;     /* 0 means ENC_MIC_32, or the minimum if that is higher */
} roost_link_config;

/* It must stay in place. */
typedef struct roost_link {
    roost_transport transport; /* for the node's configuration; roost_link_start fills it */
    /* Private. */
    struct rst_link *state;
} roost_link;

/* Call it after each roost_start or roost_factory_reset, before any poll. The node needs the cryptography's `session`,
 * and `random` at every boot. `memory` needs no alignment: 1,536 bytes suit ECDH and 1,792 RSA, and the node's `other`
 * and `kit` come on top. */
roost_status roost_link_start(roost_link *link, const roost_link_config *config, roost_node *node, void *memory,
                              size_t size);

/* In place of roost_poll, and with the same statuses. It negotiates a key whenever one is needed, and one step of that
 * can take as long as three signatures. */
roost_status roost_link_poll(roost_link *link, uint32_t *wait_ms);

/* After ROOST_LINK_REFUSED, the code of the gateway's ALERT, such as 3 while the device awaits authorization. */
unsigned roost_link_alert(const roost_link *link);

#ifdef __cplusplus
}
#endif

#endif
