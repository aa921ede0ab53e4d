/* FOR TESTS ONLY. QEMU's MPS2 has neither flash nor a random number generator, so both are borrowed from the host by
 * semihosting. A real board replaces this file. */
#include "board.h"

#include <string.h>

enum {
    OPEN = 1,
    CLOSE = 2,
    WRITE = 5,
    READ = 6,
    SEEK = 10,
    FOR_READING = 1,
    FOR_UPDATE = 3,
    BANK_SIZE = 2048
};

static int host_call(int operation, uintptr_t first, uintptr_t second, uintptr_t third) {
    const uintptr_t arguments[] = {first, second, third};
    register int result __asm__("r0") = operation;
    register const uintptr_t *block __asm__("r1") = arguments;
    __asm__ volatile("bkpt 0xab" : "+r"(result) : "r"(block), "m"(arguments) : "memory");
    return result;
}

static bool transfer(const char *name, int operation, size_t offset, const uint8_t *data, size_t size) {
    int file = host_call(OPEN, (uintptr_t)name, operation == READ ? FOR_READING : FOR_UPDATE, strlen(name));
    if (file < 0) {
        return false;
    }
    bool whole = (offset == 0 || host_call(SEEK, (uintptr_t)file, offset, 0) == 0) &&
                 host_call(operation, (uintptr_t)file, (uintptr_t)data, size) == 0;
    return host_call(CLOSE, (uintptr_t)file, 0, 0) == 0 && whole;
}

/* The context is the number of a storage's first bank. */
static size_t place(void *context, unsigned bank) {
    return ((uintptr_t)context + bank) * BANK_SIZE;
}

static bool read_flash(void *context, unsigned bank, size_t offset, uint8_t *data, size_t size) {
    return transfer("storage.bin", READ, place(context, bank) + offset, data, size);
}

static bool write_flash(void *context, unsigned bank, size_t offset, const uint8_t *data, size_t size) {
    return transfer("storage.bin", WRITE, place(context, bank) + offset, data, size);
}

static bool erase_flash(void *context, unsigned bank) {
    uint8_t erased[256];
    memset(erased, 0xff, sizeof erased);
    for (size_t offset = 0; offset < BANK_SIZE; offset += sizeof erased) {
        if (!write_flash(context, bank, offset, erased, sizeof erased)) {
            return false;
        }
    }
    return true;
}

static bool fill(void *context, uint8_t *data, size_t size) {
    (void)context;
    return transfer("/dev/urandom", READ, 0, data, size);
}

const roost_storage board_storage = {
    .read = read_flash, .write = write_flash, .erase = erase_flash, .bank_size = BANK_SIZE};
const roost_storage board_link_storage = {
    .context = (void *)2, .read = read_flash, .write = write_flash, .erase = erase_flash, .bank_size = BANK_SIZE};
const roost_random board_random = {.fill = fill};
