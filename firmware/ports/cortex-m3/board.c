/* Arm's MPS2 with the AN385 image: start-up, two serial ports and a clock. */
#include "board.h"

#include <string.h>

typedef volatile struct { uint32_t data, state, control, interrupts, divider; } uart;

#define CONSOLE ((uart *)0x40004000)
#define LINK ((uart *)0x40005000)
#define HUNDREDTHS (*(volatile uint32_t *)0x40028014)
#define SYSTICK_CONTROL (*(volatile uint32_t *)0xe000e010)
#define SYSTICK_RELOAD (*(volatile uint32_t *)0xe000e014)
#define INTERRUPT_ENABLE (*(volatile uint32_t *)0xe000e100)

enum {
    TRANSMIT = 1,
    RECEIVE = 2,
    RECEIVE_INTERRUPT = 8,
    LINK_RECEIVE_IRQ = 2
};
enum {
    CPU_HZ = 25000000,
    BAUD = 115200,
    SYSTICK_ON_CPU_CLOCK_WITH_INTERRUPT = 7
};

extern uint8_t data_start[], data_end[], data_image[], bss_start[], bss_end[];
int main(void);
void reset(void);

static void halt(void) {
    for (;;) {
        board_doze();
    }
}

void reset(void) {
    memcpy(data_start, data_image, (uintptr_t)data_end - (uintptr_t)data_start);
    memset(bss_start, 0, (uintptr_t)bss_end - (uintptr_t)bss_start);
    main();
    halt();
}

static void wake(void) {}

static void link_received(void) {
    LINK->interrupts = RECEIVE;
    while (LINK->state & RECEIVE) {
        slip_take((uint8_t)LINK->data);
    }
}

/* From exception 1; the linker script puts the stack's address before it. */
static void (*const vectors[])(void) __attribute__((section(".vectors"), used)) = {
    reset, halt, halt, [14] = wake, [15 + LINK_RECEIVE_IRQ] = link_received};

void board_start(void) {
    CONSOLE->divider = LINK->divider = CPU_HZ / BAUD;
    CONSOLE->control = TRANSMIT;
    LINK->control = TRANSMIT | RECEIVE | RECEIVE_INTERRUPT;
    (void)LINK->data; /* QEMU delivers nothing before a first read */
    INTERRUPT_ENABLE = 1U << LINK_RECEIVE_IRQ;
    SYSTICK_RELOAD = CPU_HZ / 100 - 1;
    SYSTICK_CONTROL = SYSTICK_ON_CPU_CLOCK_WITH_INTERRUPT;
}

static void put(uart *port, uint8_t byte) {
    while (port->state & TRANSMIT) {
    }
    port->data = byte;
}

void board_print(const char *text) {
    while (*text) {
        put(CONSOLE, (uint8_t)*text++);
    }
}

void board_send_byte(uint8_t byte) {
    put(LINK, byte);
}

void board_doze(void) {
    __asm__ volatile("wfi" ::: "memory");
}

static uint32_t milliseconds(void *context) {
    (void)context;
    return HUNDREDTHS * 10;
}

const roost_clock board_clock = {.milliseconds = milliseconds};
