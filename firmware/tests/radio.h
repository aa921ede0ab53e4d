/* The gateway's side of the radio link, written without the library's own helpers. CoAP passes between it and the
 * world's request and inbox. */
#ifndef RADIO_H
#define RADIO_H

#include "link/link.h"
#include "world.h"

enum {
    FRAMES_MAX = 16,
    SHORT_ADDRESS = 0x0a0b
};

typedef struct {
    size_t size;
    uint8_t data[ROOST_FRAME_MAX];
} frame;

typedef struct {
    roost_link link;
    roost_link_config config;
    roost_storage storage;
    size_t memory_size;

    unsigned frames_sent;
    frame last_frame;
    uint32_t last_counter;
    unsigned flights_sent;
    blob flight; /* the node's last */
    blob hello;

    frame queue[FRAMES_MAX]; /* on their way to the node */
    size_t queued, taken;
    uint8_t key[16];
    unsigned level;
    uint32_t counter;
    size_t shorter_by; /* than a frame could be */
} radio_state;

extern radio_state radio;
/* A board's AES, played by Mbed TLS. */
extern const roost_aes hardware_aes;

/* With storage for the link. */
void new_radio_world(const roost_crypto_ops *crypto);
roost_status boot_with_link(void);
/* Answers the last hello with its strongest offers. */
blob flight_2(void);
/* Checks flight 3 as the answer to that flight 2, and answers it. The key is then the new one. */
blob flight_4(const blob *second);
/* Queues a datagram's frames. */
void transmit(blob datagram, bool handshake);
/* Queues one frame with this 6LoWPAN payload. */
void transmit_frame(blob payload, bool handshake);
roost_status deliver_flight(blob flight);
/* From the node's hello on. */
roost_status negotiate(void);
void boot_link_and_pair(void);

#endif
