/* Runs an ATmega2560 image in simavr, for emulate.py: simulate-avr IMAGE EEPROM-FILE SOCKET
 *
 * The first serial port is standard output, and the second the inherited socket. GPIOR2 reads as the host's randomness.
 */
#include <avr_eeprom.h>
#include <avr_uart.h>
#include <sim_avr.h>
#include <sim_elf.h>
#include <sim_time.h>

#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    EEPROM_SIZE = 4096,
    GPIOR2 = 0x4b,
    CPU_HZ = 16000000
};
/* Well under the line's 115,200 baud, so that simavr's queue never fills. */
enum {
    FEED_CYCLES = CPU_HZ / 200,
    FEED_BYTES = 16
};

static avr_t *avr;
static int eeprom_file;
static int link_socket;
static uint8_t saved[EEPROM_SIZE];

/* Before any output, which is all that could show the EEPROM to have changed. */
static void save_eeprom(void) {
    avr_eeprom_desc_t eeprom = {.size = EEPROM_SIZE};
    avr_ioctl(avr, AVR_IOCTL_EEPROM_GET, &eeprom);
    if (eeprom.ee && memcmp(saved, eeprom.ee, EEPROM_SIZE) != 0) {
        memcpy(saved, eeprom.ee, EEPROM_SIZE);
        if (pwrite(eeprom_file, saved, EEPROM_SIZE, 0) != EEPROM_SIZE) {
            err(1, "cannot save the EEPROM");
        }
    }
}

static void put_byte(avr_irq_t *irq, uint32_t value, void *descriptor) {
    (void)irq;
    save_eeprom();
    if (write(*(int *)descriptor, &(uint8_t){(uint8_t)value}, 1) != 1) {
        err(1, "cannot write");
    }
}

static avr_cycle_count_t feed(avr_t *chip, avr_cycle_count_t when, void *unused) {
    (void)unused;
    uint8_t bytes[FEED_BYTES];
    ssize_t size = recv(link_socket, bytes, sizeof bytes, MSG_DONTWAIT);
    if (size == 0) {
        exit(0);
    }
    for (ssize_t i = 0; i < size; i++) {
        avr_raise_irq(avr_io_getirq(chip, AVR_IOCTL_UART_GETIRQ('1'), UART_IRQ_INPUT), bytes[i]);
    }
    return when + FEED_CYCLES;
}

static uint8_t random_byte(avr_t *chip, avr_io_addr_t address, void *unused) {
    (void)chip, (void)address, (void)unused;
    uint8_t byte;
    if (getentropy(&byte, 1) != 0) {
        err(1, "no randomness");
    }
    return byte;
}

/* Only sleep takes real time. simavr's own would also wait out all the time by which it has run ahead. */
static void sleep_for(avr_t *chip, avr_cycle_count_t cycles) {
    usleep(avr_cycles_to_usec(chip, cycles));
}

static void connect_uart(char name, int *descriptor) {
    uint32_t no_flags = 0;
    avr_ioctl(avr, AVR_IOCTL_UART_SET_FLAGS(name), &no_flags);
    avr_irq_register_notify(avr_io_getirq(avr, AVR_IOCTL_UART_GETIRQ(name), UART_IRQ_OUTPUT), put_byte, descriptor);
}

int main(int count, char **arguments) {
    static elf_firmware_t image;
    static int console = STDOUT_FILENO;
    if (count != 4) {
        errx(2, "usage: simulate-avr IMAGE EEPROM-FILE SOCKET");
    }
    avr = avr_make_mcu_by_name("atmega2560");
    if (!avr || avr_init(avr) != 0 || elf_read_firmware(arguments[1], &image) != 0) {
        errx(1, "cannot load %s", arguments[1]);
    }
    avr->sleep = sleep_for;
    image.frequency = CPU_HZ;
    avr_load_firmware(avr, &image);
    eeprom_file = open(arguments[2], O_RDWR);
    if (read(eeprom_file, saved, EEPROM_SIZE) != EEPROM_SIZE) {
        errx(1, "%s is not a file of %d bytes", arguments[2], EEPROM_SIZE);
    }
    avr_ioctl(avr, AVR_IOCTL_EEPROM_SET, &(avr_eeprom_desc_t){.ee = saved, .size = EEPROM_SIZE});
    link_socket = (int)strtol(arguments[3], NULL, 10);
    connect_uart('0', &console);
    connect_uart('1', &link_socket);
    avr_register_io_read(avr, GPIOR2, random_byte, NULL);
    avr_cycle_timer_register(avr, FEED_CYCLES, feed, NULL);
    int state;
    do {
        state = avr_run(avr);
    } while (state != cpu_Done && state != cpu_Crashed);
    errx(1, "the program has stopped");
}
