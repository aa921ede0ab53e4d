/* What a board supplies; docs/porting.md has the whole contract.
 *
 * These structures only ever gain members at their end, and zero always means "as before". So fill them with
 * designated initializers. No function here may call back into the library.
 */
#ifndef ROOST_PORT_H
#define ROOST_PORT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Datagrams to and from the gateway. One transport may wrap another, to add link security for instance. */
typedef struct roost_transport {
    void *context;
    /* Sends or copies one datagram. A failure needs no report: it is a loss. */
    void (*send)(void *context, const uint8_t *datagram, size_t size);
    /* Takes one waiting datagram, cut to `capacity`, and returns the bytes stored; 0 at once if none waits. */
    size_t (*receive)(void *context, uint8_t *datagram, size_t capacity);
    /* Optional. Aims at "coap://host:port", or at the board's own choice for NULL. False if that cannot be done. */
    bool (*locate)(void *context, const char *address);
    /* A larger request goes in blocks. 0 means 1,152. */
    uint16_t max_datagram;
} roost_transport;

/* Storage is read and written in slots of this size, at multiples of it from the start of a bank. */
#define ROOST_SLOT_SIZE 224

/* Two banks, 0 and 1, that are erased separately. A call returns true only when its work would outlast a power cut. */
typedef struct roost_storage {
    void *context;
    bool (*read)(void *context, unsigned bank, size_t offset, uint8_t *data, size_t size);
    bool (*write)(void *context, unsigned bank, size_t offset, const uint8_t *data, size_t size);
    /* Sets all bytes of the bank to one value, whichever the memory has. */
    bool (*erase)(void *context, unsigned bank);
    /* From ROOST_SLOT_SIZE to 1 MiB, and the same for the life of the device. */
    uint32_t bank_size;
} roost_storage;

typedef struct roost_clock {
    void *context;
    /* Counts on through sleep, from any start, and wraps at 2^32. */
    uint32_t (*milliseconds)(void *context);
} roost_clock;

typedef struct roost_random {
    void *context;
    /* Bytes fit for a key, or false. Used only while a key is made, which every handshake does. */
    bool (*fill)(void *context, uint8_t *data, size_t size);
} roost_random;

#endif
