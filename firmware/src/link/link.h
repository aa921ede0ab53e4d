/* The link's state, and what its files offer one another. */
#ifndef RST_LINK_H
#define RST_LINK_H

#include "roost/link.h"

#include "../node.h"

enum {
    RST_LINK_KEY_SIZE = 16,
    RST_ADDRESS_SIZE = 8,
    RST_MODULUS_SIZE = 384,
    RST_CCM_NONCE_SIZE = 13,
    /* The bit of a security level that stands for encryption. The two below it give the MIC's length. */
    RST_ENCRYPTED = 4,
    /* The gateway's second flight with RSA, which is longer than any answer. */
    RST_INCOMING_ROOM = 416
};

/* Never sent or taken. */
#define RST_LAST_COUNTER UINT32_MAX

typedef enum {
    RST_NOT_NEGOTIATING,
    RST_AWAITING_FLIGHT_2,
    RST_AWAITING_FLIGHT_4
} rst_negotiation;

/* What a negotiation gives, and for whom. It is stored as it stands. */
typedef struct {
    uint8_t key[RST_LINK_KEY_SIZE];
    uint8_t identity[ROOST_IDENTITY_SIZE];
    uint8_t address[RST_ADDRESS_SIZE];
    uint16_t pan;
    uint16_t short_address;
    uint8_t level;
} rst_association;

typedef struct rst_link {
    /* The link works in the middle of the node's calls, so it has a node of its own for what only a node can hold: a
     * reader and a writer, a timer, and a stored counter. `sequence` is the next frame counter. */
    roost_node own;
    roost_config own_config;
    const roost_link_config *config;
    roost_node *node;

    rst_association association;
    bool keyed;
    uint32_t lowest_counter; /* that a frame from the gateway may have */
    uint8_t unanswered;      /* confirmable datagrams since the last valid frame */
    uint8_t frame_number;
    roost_status fault; /* met in the transport, and yet to be reported */

    uint16_t sent_tag;
    uint16_t incoming_tag;
    uint16_t incoming_size; /* 0 if none is under way */
    uint16_t incoming_filled;
    uint16_t incoming_checksum;

    uint8_t negotiation;
    uint8_t levels;
    uint16_t exchanges;
    bool sends_kit;
    uint8_t session;
    uint8_t alert;
    uint16_t flight_size;
    const uint8_t *flight;
    uint64_t attempt[2]; /* a number of the node's from this boot, and a count within it */
    uint8_t chosen_level;
    uint8_t transcript[ROOST_DIGEST_SIZE];
    uint8_t master[ROOST_DIGEST_SIZE];

    /* Room for the transcript before a message, the incoming datagram, the hello, and flight 3. */
    uint8_t buffer[];
} rst_link;

static inline uint8_t *rst_incoming(rst_link *link) {
    return link->buffer + ROOST_DIGEST_SIZE;
}

static inline bool rst_is_negotiating(const rst_link *link) {
    return link->negotiation != RST_NOT_NEGOTIATING;
}

/* crypto/bearssl_link.c */
/* CCM* in place, with the tag after the data. It may have 0 bytes. */
bool rst_ccm_star(const roost_aes *aes, bool encrypt, const uint8_t *key, const uint8_t *nonce, const uint8_t *aad,
                  size_t aad_size, uint8_t *data, size_t size, size_t tag_size);
/* RSA-OAEP of 32 bytes, with SHA-256 and the exponent 65537. */
bool rst_rsa_encrypt(const uint8_t *modulus, const uint8_t *secret, const uint8_t *seed, uint8_t *ciphertext);

/* levels.c: `level` is IEEE 802.15.4's number, and `bit` its roost_link_level. */
unsigned rst_level_bit(unsigned level);
/* -1 unless it is one bit of the eight. */
int rst_level_of(unsigned bit);
size_t rst_mic_size(unsigned level);
bool rst_satisfies(unsigned level, unsigned minimum);
/* 0 for a configuration that leaves none. */
unsigned rst_levels_to_offer(const roost_link_config *config);

/* frame.c: a negotiation's frames while there is one, else the link's. */
/* Applies or undoes the security of a frame, whose auxiliary header is at `level`.
 * `size` is without the MIC. */
bool rst_secure(const roost_aes *aes, bool encrypt, const uint8_t *key, const uint8_t *sender, const uint8_t *level,
                uint8_t *frame, size_t header_size, size_t size);
/* Writes the header, and returns how much payload may follow; 0 if no frame can be sent. */
size_t rst_begin_frame(rst_link *link, uint8_t *frame);
void rst_send_frame(rst_link *link, uint8_t *frame);
/* Makes the payload the input, if the frame is the gateway's, for this node, and new. */
bool rst_open_frame(rst_link *link, uint8_t *frame, size_t size);

/* lowpan.c */
void rst_send_datagram(rst_link *link, const uint8_t *datagram, size_t size);
/* Takes waiting frames until they complete a datagram at rst_incoming, and returns its size, or 0. */
size_t rst_receive_datagram(rst_link *link);

/* counters.c */
/* Takes up the stored key, if it is this node's and both of its counters are sure. */
roost_status rst_resume_link(rst_link *link);
/* Starts both counters for a new association. */
roost_status rst_renew_counters(rst_link *link, const uint8_t *gateway);
bool rst_take_counter(rst_link *link, uint32_t *counter);
bool rst_store_lowest_counter(rst_link *link);

/* negotiation.c */
/* Settles what to offer, and makes sure of the room for it. */
roost_status rst_plan_negotiation(rst_link *link);
roost_status rst_write_hello(rst_link *link);
/* Takes the incoming datagram. ROOST_LISTENING if it is to be ignored, ROOST_OK if there is a new flight to send, and
 * any other status ends the negotiation. */
roost_status rst_take_flight(rst_link *link, size_t size);

#endif
