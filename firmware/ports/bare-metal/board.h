/* What the examples need from a board. Each of the two boards implements the first half; this folder has the rest. */
#ifndef BOARD_H
#define BOARD_H

#include "roost/roost.h"

extern const roost_storage board_storage;
extern const roost_storage board_link_storage; /* only where there is a radio link */
extern const roost_clock board_clock;
extern const roost_random board_random;

void board_start(void);
/* To the console, on the first serial port. */
void board_print(const char *text);
/* To the gateway, on the second. Its interrupt handler passes what arrives to slip_take. */
void board_send_byte(uint8_t byte);
/* Until the next interrupt, which is at most 10 ms away. */
void board_doze(void);

extern const roost_crypto board_crypto;
/* The most heap that the crypto library has held. */
size_t board_crypto_heap(void);

/* Datagrams over a serial line, framed as in RFC 1055. */
extern const roost_transport slip_transport;
void slip_take(uint8_t byte);
bool slip_has_datagram(void);

/* Sleeps this long, or until a datagram arrives if `listening`. */
void board_wait(uint32_t milliseconds, bool listening);
void board_report(const char *label, int32_t number);

#endif
