/* FOR TESTS ONLY. The ATmega2560 has no random number generator, so tools/simulate_avr.c feeds a spare register from
 * the host. On a real chip that register is constant, and roost_start refuses to make a key. */
#include "board.h"

#include <avr/io.h>

static bool fill(void *context, uint8_t *data, size_t size) {
    (void)context;
    while (size--) {
        *data++ = GPIOR2;
    }
    return true;
}

const roost_random board_random = {.fill = fill};
