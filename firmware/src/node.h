/* The node, and what the library's files offer one another.
 *
 * The caller's memory is laid out as
 *
 *     node | queue of packs | route, NUL | envelope | datagram going out or coming in
 *                           ^ work                                     stored record ^ end
 *
 * A request is kept whole until it is answered. After that, its place takes the bytes that the gateway signed.
 */
#ifndef RST_NODE_H
#define RST_NODE_H

#include "bytes.h"
#include "roost/roost.h"

/* For functions with large frames, which would otherwise weigh on every path through their caller. */
#ifdef __GNUC__
#define RST_OWN_FRAME __attribute__((noinline))
#else
#define RST_OWN_FRAME
#endif

enum {
    RST_HANDLE_MAX = 8,
    RST_PATH_MAX = 48,
    RST_QUERY_MAX = 128,
    RST_ECHO_MAX = 40,
    RST_TEXT_MAX = 128,
    RST_ENVELOPE_OVERHEAD = 20 + 2 + ROOST_SIGNATURE_SIZE,
    /* The longest command, with its CoAP header. */
    RST_ANSWER_ROOM = 336,
    /* How much longer than its envelope's start the start of a signed answer's Sig_structure can be. */
    RST_VERIFY_ROOM = 104,
    RST_RESERVATION = 1024
};

#define RST_LAST_NUMBER ((UINT64_C(1) << 53) - 1)

typedef enum {
    RST_FREE,      /* no request; the next may start when the timer has run out */
    RST_LISTENING, /* the request is in flight */
    RST_HOLDING,   /* the same request goes again when the timer has run out */
    RST_ECHOING,   /* the route of a challenged registration is written */
    RST_ACTING
} rst_phase;

typedef enum { RST_REGISTRATION, RST_READING, RST_ASK } rst_kind;

typedef enum { RST_DONE, RST_FAILED, RST_EXPIRED } rst_outcome;

/* Stands before each pack's records in the queue. */
typedef struct {
    uint32_t opened; /* uptime */
    uint16_t size;
    uint16_t count;
    uint8_t topic;
    bool confirm;
} rst_pack;

struct roost_node {
    const roost_config *config;
    uint8_t phase;
    uint8_t kind;
    bool registered;
    bool paired;
    bool must_ask;
    bool leaving; /* the receipt for a handover is still to go to the old gateway */
    bool echoed;
    bool confirmable;
    uint8_t retransmissions;
    uint8_t failures;
    uint8_t jitter;
    uint8_t code;
    uint8_t outcome;
    bool numbered; /* the message IDs have their random start */
    uint16_t message_id;
    uint16_t block_size; /* 0 for a request in one datagram */
    uint16_t block_offset;
    uint16_t unacknowledged; /* numbers taken since the last that the gateway accepted, up to 256 */
    uint16_t reserved;       /* numbers that may be taken before the next write */
    uint16_t slot;           /* of the newest record, counted through both banks */
    uint16_t queued;         /* bytes of closed packs */
    uint8_t *work;
    uint8_t *envelope;
    uint8_t *envelope_end;
    uint8_t *end;
    const char *result;
    roost_key key;
    uint32_t now;         /* milliseconds */
    uint32_t second_mark; /* when the uptime was last whole */
    uint32_t uptime;
    uint32_t timer_start;
    uint32_t timer_length;
    uint32_t first_sent;    /* uptime */
    uint32_t registered_at; /* uptime */
    rst_pack open;
    uint64_t sequence;
    uint64_t boot_time; /* Unix time at uptime 0; 0 if unknown */
    roost_command command; /* its id is that of the last command taken, also after a boot */
    char handle[RST_HANDLE_MAX + 1];
    uint8_t identity[ROOST_IDENTITY_SIZE];
    uint8_t gateway_key[64];
};

static inline uint8_t *rst_queue(roost_node *node) {
    return (uint8_t *)(node + 1);
}

static inline roost_key_type rst_key_type(const roost_node *node) {
    return node->config->crypto->ops->signing_type;
}

/* timing.c */
void rst_tick(roost_node *node);
void rst_set_timer(roost_node *node, uint32_t milliseconds);
uint32_t rst_time_left(const roost_node *node);
void rst_back_off(roost_node *node);

/* exchange.c */
#define RST_CODE(class, detail) ((class) << 5 | (detail))

typedef struct {
    rst_span payload;
    rst_span option; /* the last Location-Path of a success, or the Echo of a refusal */
    uint32_t max_age;
} rst_answer;

/* Sends the request from its first block, under a new message ID. */
void rst_begin_exchange(roost_node *node);
/* ROOST_ACCEPTED when the exchange has ended in an answer or a Reset, whatever node->code then is. Otherwise
 * ROOST_LISTENING, ROOST_OK (poll again) or ROOST_UNANSWERED. */
roost_status rst_continue_exchange(roost_node *node, rst_answer *answer);

/* envelope.c */
/* The short path to `link` once paired, else the long one to `path`. */
void rst_put_route(rst_writer *out, const roost_node *node, const char *link, const char *path);
/* Ends the route that `out` has written at node->work, takes a number, and starts the bytes to sign. `path` is the
 * target below the device's topics, or NULL if the route is the target. The payload is to follow. */
roost_status rst_begin_request(roost_node *node, rst_writer *out, const char *path);
roost_status rst_sign_request(roost_node *node, rst_writer *out, uint8_t *payload);

typedef struct {
    rst_span protected_header; /* with its head */
    rst_span payload;
    const uint8_t *signature;
    uint64_t number; /* the Partial IV; 0 if there is none */
} rst_signed;

bool rst_parse_signed(const rst_span *message, rst_signed *parts);
/* For a registration's answer if `path` is NULL. The payload moves to where the stored record cannot overwrite it. */
bool rst_verify(roost_node *node, rst_signed *parts, const char *path);

/* identity.c */
roost_status rst_load_identity(roost_node *node, bool renew);
/* Copies the coordinates out of a P of the node's own type. */
bool rst_parse_public_key(const roost_node *node, const rst_span *encoded, uint8_t *raw);

/* registration.c */
/* The work area that a registration needs. */
roost_status rst_measure_registration(roost_node *node, size_t *size);
roost_status rst_locate(roost_node *node);
void rst_prepare_echo(roost_node *node, const rst_span *echo);
roost_status rst_sign_registration(roost_node *node);
roost_status rst_take_pairing(roost_node *node, const rst_answer *answer);

/* readings.c */
roost_status rst_sign_reading(roost_node *node);
void rst_remove_pack(roost_node *node);

/* commands.c */
roost_status rst_sign_ask(roost_node *node);
roost_status rst_take_command(roost_node *node, const rst_span *message);

/* numbers.c */
bool rst_put_float(rst_writer *out, float value);
/* False for what is no finite number within the range of a double. */
bool rst_to_double(const rst_item *item, double *value);

#endif
