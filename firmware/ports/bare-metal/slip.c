/* Like a radio, this holds one received datagram, and loses others until that one is taken. */
#include "board.h"

enum {
    END = 0xc0,
    ESCAPE = 0xdb,
    ESCAPED_END = 0xdc,
    ESCAPED_ESCAPE = 0xdd,
    LONGEST_ANSWER = 336
};

static volatile uint8_t frame[LONGEST_ANSWER];
static volatile size_t frame_size;
/* While it is set, the interrupt handler leaves the frame alone. */
static volatile bool complete;

void slip_take(uint8_t byte) {
    static bool escaped;
    static bool losing;
    if (byte == END) {
        complete = complete || frame_size > 0;
        losing = false;
    } else if (complete || losing) {
        losing = true;
    } else if (byte != ESCAPE && frame_size < sizeof frame) {
        frame[frame_size++] = !escaped ? byte : byte == ESCAPED_END ? END : ESCAPE;
    }
    escaped = byte == ESCAPE;
}

bool slip_has_datagram(void) {
    return complete;
}

static size_t receive(void *context, uint8_t *datagram, size_t capacity) {
    (void)context;
    if (!complete) {
        return 0;
    }
    size_t size = frame_size < capacity ? frame_size : capacity;
    for (size_t i = 0; i < size; i++) {
        datagram[i] = frame[i];
    }
    frame_size = 0;
    complete = false;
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
