/* The Arduino Mega's ATmega2560 at 16 MHz: two serial ports, a clock, and storage in its EEPROM. */
#include "board.h"

#include <avr/eeprom.h>
#include <avr/interrupt.h>
#include <avr/sleep.h>
#include <util/atomic.h>

enum {
    TICK_MS = 10,
    COUNTS_PER_TICK = 2500,
    DIVIDER_FOR_115200 = 16
};
/* Small, since each byte takes 3.4 ms to erase. */
enum {
    BANK_SIZE = 2 * ROOST_SLOT_SIZE
};

static volatile uint32_t now;

ISR(TIMER1_COMPA_vect, ISR_BLOCK) {
    now += TICK_MS;
}

ISR(USART1_RX_vect, ISR_BLOCK) {
    slip_take(UDR1);
}

void board_start(void) {
    UCSR0A = _BV(U2X0);
    UBRR0 = DIVIDER_FOR_115200;
    UCSR0B = _BV(TXEN0);
    UCSR1A = _BV(U2X1);
    UBRR1 = DIVIDER_FOR_115200;
    UCSR1B = _BV(TXEN1) | _BV(RXEN1) | _BV(RXCIE1);
    TCCR1B = _BV(WGM12) | _BV(CS11) | _BV(CS10);
    OCR1A = COUNTS_PER_TICK - 1;
    TIMSK1 = _BV(OCIE1A);
    sei();
}

void board_print(const char *text) {
    while (*text) {
        loop_until_bit_is_set(UCSR0A, UDRE0);
        UDR0 = (uint8_t)*text++;
    }
}

void board_send_byte(uint8_t byte) {
    loop_until_bit_is_set(UCSR1A, UDRE1);
    UDR1 = byte;
}

void board_doze(void) {
    sleep_mode();
}

static uint32_t milliseconds(void *context) {
    (void)context;
    uint32_t copy = 0;
    ATOMIC_BLOCK(ATOMIC_RESTORESTATE) {
        copy = now;
    }
    return copy;
}

static uint8_t *cell(unsigned bank, size_t offset) {
    return (uint8_t *)(bank * BANK_SIZE + offset);
}

static bool read_eeprom(void *context, unsigned bank, size_t offset, uint8_t *data, size_t size) {
    (void)context;
    eeprom_read_block(data, cell(bank, offset), size);
    return true;
}

static bool write_eeprom(void *context, unsigned bank, size_t offset, const uint8_t *data, size_t size) {
    (void)context;
    eeprom_update_block(data, cell(bank, offset), size);
    eeprom_busy_wait();
    return true;
}

static bool erase_eeprom(void *context, unsigned bank) {
    (void)context;
    for (size_t offset = 0; offset < BANK_SIZE; offset++) {
        eeprom_update_byte(cell(bank, offset), 0xff);
    }
    eeprom_busy_wait();
    return true;
}

const roost_clock board_clock = {.milliseconds = milliseconds};
const roost_storage board_storage = {
    .read = read_eeprom, .write = write_eeprom, .erase = erase_eeprom, .bank_size = BANK_SIZE};
