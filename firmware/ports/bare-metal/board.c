#include "board.h"

void board_wait(uint32_t milliseconds, bool listening) {
    uint32_t start = board_clock.milliseconds(NULL);
    while (board_clock.milliseconds(NULL) - start < milliseconds && !(listening && slip_has_datagram())) {
        board_doze();
    }
}

void board_report(const char *label, int32_t number) {
    char line[] = " -2147483648\n";
    char *first = line + sizeof line - 2;
    uint32_t rest = number < 0 ? -(uint32_t)number : (uint32_t)number;
    do {
        *--first = (char)('0' + rest % 10);
    } while (rest /= 10);
    if (number < 0) {
        *--first = '-';
    }
    *--first = ' ';
    board_print(label);
    board_print(first);
}
