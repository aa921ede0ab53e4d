/* The node, and what the library's files offer one another.
 *
 * The caller's memory is laid out as
 *
 *     node | queue of packs | route, NUL | envelope | datagram going out or coming in
 *                           ^ work                                  ^ stored record  ^ end, and any channel's state
 *
 * A request is kept whole until it is answered. After that, its place takes the bytes that the gateway signed.
 */
#ifndef RST_NODE_H
#define RST_NODE_H

#include "roost/roost.h"

enum {
    RST_HANDLE_MAX = 8,
    RST_PATH_MAX = 48,
    RST_QUERY_MAX = 128,
    RST_ECHO_MAX = 40,
    RST_TEXT_MAX = 128,
    RST_ENVELOPE_OVERHEAD = 20 + 2 + ROOST_SIGNATURE_SIZE,
    /* The longest command, with its CoAP header. */
    RST_ANSWER_ROOM = 336,
    /* How much further into its Sig_structure than into its envelope an answer's payload can start. */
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

typedef enum {
    RST_REGISTRATION,
    RST_READING,
    RST_ASK
} rst_kind;

typedef enum {
    RST_DONE,
    RST_FAILED,
    RST_EXPIRED
} rst_outcome;

/* Stands before each pack's records in the queue. */
typedef struct {
    uint32_t opened; /* uptime */
    uint16_t size;
    uint16_t count;
    uint8_t topic;
    bool confirm;
} rst_pack;

/* The one writer and the one reader live here, and the most used members come first. Both save much flash. */
struct roost_node {
    uint8_t phase;
    uint8_t kind;
    uint8_t key_type;
    bool registered;
    bool paired;
    bool must_ask;
    bool leaving; /* the receipt for a handover is still to go to the old gateway */
    bool echoed;
    bool confirmable;
    bool numbered; /* the message IDs have their random start */
    uint8_t retransmissions;
    uint8_t failures;
    uint8_t jitter;
    uint8_t code;
    uint8_t outcome;
    uint8_t block_exponent;
    uint8_t initial; /* the first byte of the CBOR item last read */
    uint16_t message_id;
    uint16_t block_offset;
    uint16_t unacknowledged; /* numbers taken since the last that the gateway accepted, up to 256 */
    uint16_t reserved;       /* numbers that may be taken before the next write */
    uint16_t queued;         /* bytes of closed packs */
    uint16_t slots;          /* in a bank */
    uint16_t slot;           /* of the newest record, counted through both banks */
    uint16_t next_slot;
    uint16_t part_second;
    rst_pack open;

    const roost_config *config;
    uint8_t *out; /* stays at out_end after an overflow, so one check after the last write is enough */
    uint8_t *out_end;
    const uint8_t *in;
    const uint8_t *in_end;
    const uint8_t *content; /* of the string or option last read */
    size_t size;
    uint8_t *work;
    uint8_t *envelope;
    uint8_t *envelope_end;
    uint8_t *end;
    struct rst_record *record;
    const char *result;
    uint32_t uptime;
    uint32_t boot_time; /* Unix time at uptime 0; 0 if unknown */
    uint32_t time_left; /* milliseconds */
    uint32_t max_age;
    uint32_t generation;
    uint32_t first_sent;    /* uptime */
    uint32_t registered_at; /* uptime */
    uint32_t last_tick;
    roost_key key;
    uint64_t value; /* of the CBOR item last read */
    uint64_t sequence;
    roost_command command; /* its id is that of the last command taken, also after a boot */
    char handle[RST_HANDLE_MAX + 1];
    uint8_t identity[ROOST_IDENTITY_SIZE];
    uint8_t gateway_key[64];
    const uint8_t *chance; /* 7 bytes that differ for each request and device, and that no outsider can foresee */
};

/* Where a channel steps in. The core calls it only through this table, so that other nodes link none of it. */
struct roost_channel {
    /* Takes its state off node->end. */
    roost_status (*start)(roost_node *node);
    /* In place of rst_sign. */
    roost_status (*prepare)(roost_node *node);
    /* Writes and sends the request's datagram, unless rst_fits says no. */
    bool (*send)(roost_node *node);
    /* Makes the inner options of an answer the input, and returns its inner code; 0 if it is to be ignored. */
    uint8_t (*open)(roost_node *node, uint8_t code);
    /* Sees each answer first. ROOST_ACCEPTED leaves it to the core. */
    roost_status (*take)(roost_node *node);
};

struct rst_alignment_probe {
    char first;
    roost_node node;
};
#define RST_ALIGNMENT offsetof(struct rst_alignment_probe, node)

static inline uint8_t *rst_queue(roost_node *node) {
    return (uint8_t *)(node + 1);
}

/* bytes.c */
static inline bool rst_overflowed(const roost_node *node) {
    return node->out == node->out_end;
}

static inline size_t rst_unread(const roost_node *node) {
    return (size_t)(node->in_end - node->in);
}

/* In constant time. */
static inline bool rst_same_secret(const uint8_t *one, const uint8_t *other, size_t size) {
    unsigned difference = 0;
    while (size--) {
        difference |= one[size] ^ other[size];
    }
    return difference == 0;
}

/* The source may overlap what is written, if it lies higher. */
void rst_put(roost_node *node, const void *data, size_t size);
void rst_put_byte(roost_node *node, unsigned byte);
void rst_put_string(roost_node *node, const char *text);
void rst_put_big_endian(roost_node *node, unsigned size, uint64_t value);
void rst_put_base64url(roost_node *node, const uint8_t *data, size_t size);
/* Takes `size` bytes of input into node->content, and as a big-endian number into node->value. */
bool rst_take(roost_node *node, size_t size);
/* The fewest bytes that hold the value, and at least one. */
unsigned rst_width(uint64_t value);

/* cbor.c */
enum {
    CBOR_ONE_BYTE_FOLLOWS = 24
};
enum {
    CBOR_UNSIGNED = 0x00,
    CBOR_NEGATIVE = 0x20,
    CBOR_BYTES = 0x40,
    CBOR_TEXT = 0x60,
    CBOR_ARRAY = 0x80,
    CBOR_MAP = 0xa0,
    CBOR_TAG = 0xc0,
    CBOR_FALSE = 0xf4,
    CBOR_TRUE = 0xf5,
    CBOR_HALF = 0xf9,
    CBOR_SINGLE = 0xfa,
    CBOR_INVALID = -1
};

void rst_put_head(roost_node *node, unsigned major, uint64_t value);
void rst_put_integer(roost_node *node, int64_t value);
/* A small key and its value. NULL text writes nothing. */
void rst_put_text_member(roost_node *node, unsigned key, const char *text);
void rst_put_number_member(roost_node *node, unsigned key, int64_t value);
/* Turns what was written since `start` into a byte or text string. */
void rst_wrap(roost_node *node, unsigned major, uint8_t *start);
/* Reads a head, and a string's content with it, and returns the major type. Indefinite lengths are invalid. */
int rst_read(roost_node *node);
bool rst_skip(roost_node *node);
/* Like rst_read for the value of a key in the map at node->in, which stays where it is. */
int rst_find(roost_node *node, unsigned key);

/* floats.c */
bool rst_put_float(roost_node *node, float value);
/* Converts the item last read. False for what is no finite float within the range of a double. */
bool rst_to_double(const roost_node *node, double *value);

/* timing.c */
void rst_tick(roost_node *node);
/* Waits for this long and up to half as long again, by chance. */
void rst_set_timer(roost_node *node, uint32_t milliseconds);
void rst_back_off(roost_node *node);

/* poll.c */
/* Takes a number, and makes the request of node->kind. */
roost_status rst_sign(roost_node *node);

/* envelope.c */
/* Writes the short path to `link` once paired, else the long one to `path`. */
void rst_put_route(roost_node *node, const char *link, const char *path);
/* Ends the route and starts the bytes to sign, up to the payload, which is to follow at the place returned. `path` is
 * the target below the device's topics, or NULL if the route is the target. */
uint8_t *rst_begin_request(roost_node *node, const char *path);
roost_status rst_sign_request(roost_node *node, uint8_t *payload);
/* Checks the input as a command, or as a registration's answer by the key in it, and makes its payload the input.
 * Returns the number that was signed, or 0. The payload moves to where the stored record cannot overwrite it. */
uint64_t rst_verify(roost_node *node);

/* identity.c */
roost_status rst_load_identity(roost_node *node, bool renew);
/* Writes twice ROOST_SEED_SIZE bytes. */
bool rst_draw_seed(const roost_random *random, uint8_t *seed);
/* Copies the coordinates out of the P in node->content, if it is of the node's own type. */
bool rst_take_gateway_key(roost_node *node);
/* Leaves the SHA-256 at `digest`. */
bool rst_hash(const roost_node *node, const uint8_t *data, size_t size, uint8_t *digest);

/* registration.c */
roost_status rst_put_links(roost_node *node);
roost_status rst_locate(roost_node *node);
/* With the Echo value in node->content if node->echoed. */
void rst_put_registration_route(roost_node *node);
roost_status rst_sign_registration(roost_node *node);
/* ROOST_PAIRED for the trusted identity. If none is trusted yet, any is, and `pin` makes it the one. */
roost_status rst_check_trust(roost_node *node, const uint8_t *gateway, bool pin);
roost_status rst_take_pairing(roost_node *node);

/* readings.c */
/* Like rst_begin_request, with the oldest pack written as the payload. */
uint8_t *rst_put_reading(roost_node *node);
void rst_remove_pack(roost_node *node);

/* commands.c */
roost_status rst_sign_ask(roost_node *node);
roost_status rst_take_command(roost_node *node);

#endif
