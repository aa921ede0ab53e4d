/* A Roost sensor: no heap, no global state, no waiting. docs/firmware.md is the manual.
 *
 * Structures only ever gain members at their end, where zero means "as before", and enumerations only gain values.
 * A node is for one thread, and not for interrupt handlers.
 */
#ifndef ROOST_ROOST_H
#define ROOST_ROOST_H

#include "roost/crypto.h"
#include "roost/port.h"

#ifdef __cplusplus
extern "C" {
#endif

#define ROOST_IDENTITY_SIZE 16
#define ROOST_IDENTITY_TEXT_SIZE 33
#define ROOST_PUBLIC_KEY_MAX 75

typedef enum roost_status {
    ROOST_OK = 0,

    /* From roost_poll, with a time to wait. */
    ROOST_IDLE = 1,      /* all is sent; the radio may be off */
    ROOST_LISTENING = 2, /* an answer is due; poll sooner if a datagram arrives */
    ROOST_PAUSED = 3,    /* backing off; the radio may be off */
    ROOST_ACTING = 4,    /* nothing is sent until roost_finish_command */

    /* From roost_poll, which wants to be called again at once. So does ROOST_OK. */
    ROOST_PAIRED = 16,       /* registered, and the trusted gateway signed the answer */
    ROOST_UNVERIFIED = 17,   /* an answer lacked that proof; readings still go out, unless it was in a handshake */
    ROOST_SENT = 18,         /* the oldest pack left, non-confirmable */
    ROOST_ACCEPTED = 19,     /* the oldest pack is on the gateway's disk */
    ROOST_DROPPED = 20,      /* the oldest pack was refused for good; see roost_last_code */
    ROOST_REFUSED = 21,      /* the node will recover by itself if it can; see roost_last_code */
    ROOST_UNANSWERED = 22,   /* every retransmission was lost; the node will try again */
    ROOST_COMMAND = 23,      /* see roost_current_command */
    ROOST_HANDED_OVER = 24,  /* the node now trusts another gateway */
    ROOST_SECURED = 25,      /* the channel's handshake is complete */
    ROOST_LINKED = 26,       /* a radio link has a new key */
    ROOST_LINK_REFUSED = 27, /* the link will try again; see roost_link_alert */

    ROOST_ERROR_ARGUMENT = -1,  /* a value outside its stated limits, or a call out of turn */
    ROOST_ERROR_MEMORY = -2,    /* the memory cannot hold this configuration's registration */
    ROOST_ERROR_FULL = -3,      /* no room for the record until earlier packs have left */
    ROOST_ERROR_RANDOM = -4,    /* no source of randomness, or one that is plainly broken */
    ROOST_ERROR_STORAGE = -5,   /* storage failed, or did not keep what was written */
    ROOST_ERROR_LAYOUT = -6,    /* a newer release wrote the storage */
    ROOST_ERROR_KEY_TYPE = -7,  /* the stored key is not of the type that the cryptography signs with */
    ROOST_ERROR_CRYPTO = -8,    /* the cryptography failed */
    ROOST_ERROR_ADDRESS = -9,   /* the transport cannot locate the gateway */
    ROOST_ERROR_EXHAUSTED = -10 /* the counter is at 2^53 - 1 */
} roost_status;

typedef struct roost_topic {
    /* Up to 48 characters: 1 to 4 times "/" and a segment of A-Za-z0-9._- that starts with a letter or digit. */
    const char *path;
    /* Optional link attributes, as link format writes them: "rt=\"temperature\";if=core.s". */
    const char *attributes;
} roost_topic;

/* EDHOC and OSCORE, in the target roost::oscore. It needs an ES256 key, the cryptography's `session`, `random` at
 * every boot, and no `other`. */
typedef struct roost_channel roost_channel;
extern const roost_channel roost_oscore;

/* It must outlive the node, unchanged, as must all that it points to. It can be const and in flash. */
typedef struct roost_config {
    const roost_crypto *crypto;
    const roost_transport *transport;
    const roost_storage *storage;
    const roost_clock *clock;
    const roost_random *random; /* may be NULL once the device has its key */
    const roost_topic *topics;
    uint8_t topic_count; /* 1 to 64 */

    /* The rest is optional. */
    uint8_t confirm_every;           /* at least every n-th message is confirmable: up to 128; 0 means 16 */
    bool timestamps;                 /* packs carry the gateway's time, as a gateway with --max-age demands */
    bool commands;                   /* the application handles ROOST_COMMAND; otherwise commands fail */
    uint16_t ack_timeout_ms;         /* RFC 7252's ACK_TIMEOUT; 0 means 2,000 */
    uint16_t max_backoff_s;          /* the longest pause between attempts; 0 means 300 */
    const uint8_t *gateway_identity; /* ROOST_IDENTITY_SIZE bytes; NULL pins the first gateway seen */
    const char *query;               /* for the registration, up to 128 characters: "lt=3600&et=probe" */
    const uint8_t *other;            /* up to 4,096 bytes that the identity also covers; not in a kit */
    size_t other_size;
    const uint8_t *kit; /* each member's roost_public_key, joined; the node's own may be among them */
    size_t kit_size;
    const roost_channel *channel; /* &roost_oscore encrypts everything, and leaves readings unsigned */
    bool always_sign;             /* readings are signed inside the channel too */
} roost_config;

typedef struct roost_node roost_node;

/* Loads the key, or makes one at the first boot, and puts the node in `memory`, which needs no alignment. 1,024 bytes
 * suit a few topics, or 1,536 with a channel. `*node` is NULL after an error. */
roost_status roost_start(roost_node **node, const roost_config *config, void *memory, size_t size);

/* The same, but first erases the key, the counter and the pinned gateway. Without randomness it erases nothing. */
roost_status roost_factory_reset(roost_node **node, const roost_config *config, void *memory, size_t size);

/* Does one step, with at most one signature or verification, and says how long the caller may wait before the next.
 * Any status, also an error or one that a later release adds, may be ignored, except ROOST_COMMAND. */
roost_status roost_poll(roost_node *node, uint32_t *wait_ms);

/* Each adds a record, dated now, to the open pack. A NULL name is the topic's own, and a NULL unit is none. */
roost_status roost_add_float(roost_node *node, const char *name, const char *unit, float value);
roost_status roost_add_integer(roost_node *node, const char *name, const char *unit, int64_t value);
/* mantissa * 10^exponent, exactly and without floating point. */
roost_status roost_add_decimal(roost_node *node, const char *name, const char *unit, int32_t mantissa, int8_t exponent);
roost_status roost_add_boolean(roost_node *node, const char *name, bool value);
roost_status roost_add_text(roost_node *node, const char *name, const char *value);

#define ROOST_CONFIRM 1U /* retransmit this pack until the gateway has it */

/* Closes the open pack and queues it, under one signature, for config->topics[topic]. `flags` is 0 or ROOST_CONFIRM. */
roost_status roost_send(roost_node *node, unsigned topic, unsigned flags);

/* Has the node ask for commands now, rather than when the gateway next announces one. */
void roost_ask(roost_node *node);

typedef enum roost_value_type {
    ROOST_VALUE_NONE = 0,
    ROOST_VALUE_BOOLEAN = 1, /* `integer` is 0 or 1 */
    ROOST_VALUE_INTEGER = 2, /* every whole number comes as this */
    ROOST_VALUE_NUMBER = 3,
    ROOST_VALUE_TEXT = 4
} roost_value_type;

typedef struct roost_command {
    uint64_t id;
    int64_t integer; /* this and the next two are set only as `type` says */
    double number;
    const char *text; /* ends in a NUL, but may hold others */
    size_t text_size;
    const char *name;
    roost_value_type type;
} roost_command;

/* From ROOST_COMMAND until roost_finish_command, else NULL. It is signed, unexpired, and will never be given again. */
const roost_command *roost_current_command(const roost_node *node);

/* `result` is NULL or UTF-8, and is left out if over 128 bytes. It must stay in place until the next ROOST_IDLE or
 * ROOST_COMMAND; so it cannot be the command's own text. After ROOST_ERROR_STORAGE the command is finished all the
 * same, but a reboot would report it as failed. */
roost_status roost_finish_command(roost_node *node, bool done, const char *result);

/* Writes the identity for the device's label, 32 hex digits and a NUL, and returns `text`. */
char *roost_identity(const roost_node *node, char *text);

/* Writes up to ROOST_PUBLIC_KEY_MAX bytes, the protocol's P, and returns how many; 0 if the cryptography failed. */
size_t roost_public_key(const roost_node *node, uint8_t *key);

/* Unix seconds by the trusted gateway, or 0 before it has told the time. Good until 2106. */
uint32_t roost_time(roost_node *node);

/* The last answer's CoAP code as a decimal number, such as 403 while the device awaits authorization; 0 for a Reset. */
unsigned roost_last_code(const roost_node *node);

#ifdef __cplusplus
}
#endif

#endif
