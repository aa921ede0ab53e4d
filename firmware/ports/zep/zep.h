/* A radio for emulators and tests: each frame goes in one datagram of ZEP version 2, with its FCS. */
#ifndef ZEP_H
#define ZEP_H

#include "roost/port.h"

/* The context of both is the roost_transport that carries those datagrams. */
void zep_send(void *context, const uint8_t *frame, size_t size);
size_t zep_receive(void *context, uint8_t *frame, size_t capacity);

#endif
