/* Like a radio, this holds a few received datagrams, and loses others until one is taken. */
#include "board.h"

enum {
    END = 0xc0,
    ESCAPE = 0xdb,
    ESCAPED_END = 0xdc,
    ESCAPED_ESCAPE = 0xdd,
    LONGEST_ANSWER = 336
};

/* A power of two. The fragments of a radio link come in bursts of up to five. */
#ifdef __AVR__
#define SLOTS 1
#else
#define SLOTS 8
#endif

static volatile struct {
    uint8_t bytes[LONGEST_ANSWER];
    size_t size;
} slots[SLOTS];
/* Only the interrupt handler counts the first, and it leaves the slots between the two alone. */
static volatile uint8_t arrived, taken;

void slip_take(uint8_t byte) {
    static size_t size;
    static bool escaped;
    static bool losing;
    if (byte == END) {
        if (size > 0) {
            slots[arrived % SLOTS].size = size;
            arrived++;
        }
        size = 0;
        losing = false;
    } else if ((uint8_t)(arrived - taken) == SLOTS || losing) {
        losing = true;
    } else if (byte != ESCAPE && size < LONGEST_ANSWER) {
        slots[arrived % SLOTS].bytes[size++] = !escaped ? byte : byte == ESCAPED_END ? END : ESCAPE;
    }
    escaped = byte == ESCAPE;
}

bool slip_has_datagram(void) {
    return arrived != taken;
}

static size_t receive(void *context, uint8_t *datagram, size_t capacity) {
    (void)context;
    if (!slip_has_datagram()) {
        return 0;
    }
    size_t size = 0;
    for (; size < slots[taken % SLOTS].size && size < capacity; size++) {
        datagram[size] = slots[taken % SLOTS].bytes[size];
    }
    taken++;
    return size;
}

static void send(void *context, const uint8_t *datagram, size_t size) {
    (void)context;
    board_send_byte(END);
    for (size_t i = 0; i < size; i++) {
        if (datagram[i] == END || datagram[i] == ESCAPE) {
            board_send_byte(ESCAPE);
            board_send_byte(datagram[i] == END ? ESCAPED_END : ESCAPED_ESCAPE);
        } else {
            board_send_byte(datagram[i]);
        }
    }
    board_send_byte(END);
}

const roost_transport slip_transport = {.send = send, .receive = receive};
