#include "record.h"

#include <string.h>

enum { VERSION = 1, MAX_SLOTS_IN_BANK = 1024, CHUNK = 32 };

static const uint8_t MAGIC[3] = {'R', 'S', 'T'};

static unsigned slots_in_bank(const roost_node *node) {
    uint32_t slots = node->config->storage->bank_size / ROOST_SLOT_SIZE;
    return slots < MAX_SLOTS_IN_BANK ? (unsigned)slots : MAX_SLOTS_IN_BANK;
}

static bool read_slot(const roost_node *node, unsigned slot, size_t from, void *data, size_t size) {
    const roost_storage *storage = node->config->storage;
    unsigned slots = slots_in_bank(node);
    return storage->read(storage->context, slot / slots, (size_t)(slot % slots) * ROOST_SLOT_SIZE + from, data, size);
}

/* CRC-32 as in zlib. */
static uint32_t checksum(const rst_record *record) {
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < offsetof(rst_record, checksum); i++) {
        crc ^= ((const uint8_t *)record)[i];
        for (int bit = 0; bit < 8; bit++) {
            crc = crc >> 1 ^ (crc & 1 ? UINT32_C(0xedb88320) : 0);
        }
    }
    return ~crc;
}

static bool is_valid(const rst_record *record) {
    return memcmp(record->magic, MAGIC, sizeof MAGIC) == 0 && rst_big_endian(record->checksum, 4) == checksum(record);
}

static uint32_t generation_of(const rst_record *record) {
    return (uint32_t)rst_big_endian(record->generation, sizeof record->generation);
}

/* Reads in chunks, because the one copy in memory is taken. A slot that cannot be read is not blank. */
static bool is_blank(const roost_node *node, unsigned slot) {
    uint8_t chunk[CHUNK];
    uint8_t erased = 0;
    for (size_t i = 0; i < ROOST_SLOT_SIZE; i++) {
        if (i % CHUNK == 0 && !read_slot(node, slot, i, chunk, CHUNK)) {
            return false;
        }
        if (i == 0) {
            erased = chunk[0];
        }
        if (chunk[i % CHUNK] != erased) {
            return false;
        }
    }
    return true;
}

void rst_set_number(uint8_t *field, size_t size, uint64_t value) {
    for (; size > 0; value >>= 8) {
        field[--size] = (uint8_t)value;
    }
}

void rst_forget(roost_node *node) {
    memset(rst_record_of(node), 0, sizeof(rst_record));
}

roost_status rst_scan(roost_node *node, unsigned *damaged) {
    rst_record *record = rst_record_of(node);
    uint32_t newest = 0;
    *damaged = 0;
    for (unsigned slot = 0; slot < 2 * slots_in_bank(node); slot++) {
        /* An unreadable slot may be the newest, so nothing can be concluded from the rest. */
        if (!read_slot(node, slot, 0, record, sizeof *record)) {
            return ROOST_ERROR_STORAGE;
        }
        if (!is_valid(record)) {
            *damaged += !is_blank(node, slot);
        } else if (generation_of(record) > newest) {
            newest = generation_of(record);
            node->slot = (uint16_t)slot;
        }
    }
    if (newest == 0) {
        rst_forget(node);
        return ROOST_OK;
    }
    if (!rst_load(node)) {
        return ROOST_ERROR_STORAGE;
    }
    return record->version == VERSION ? ROOST_OK : ROOST_ERROR_LAYOUT;
}

rst_record *rst_load(roost_node *node) {
    rst_record *record = rst_record_of(node);
    if (read_slot(node, node->slot, 0, record, sizeof *record) && is_valid(record)) {
        return record;
    }
    rst_forget(node);
    return NULL;
}

bool rst_commit(roost_node *node, bool in_other_bank) {
    const roost_storage *storage = node->config->storage;
    rst_record *record = rst_record_of(node);
    unsigned slots = slots_in_bank(node);
    unsigned bank = node->slot / slots;
    unsigned index = node->slot % slots;
    /* One generation for each slot passed, in case a write that was reported as failed has left a valid record. */
    uint32_t generation = generation_of(record);
    do {
        index++;
        generation++;
    } while (index < slots && (in_other_bank || !is_blank(node, bank * slots + index)));

    bool stored = true;
    if (index == slots) {
        bank ^= 1;
        index = 0;
        stored = storage->erase(storage->context, bank);
    }
    memcpy(record->magic, MAGIC, sizeof MAGIC);
    record->version = VERSION;
    rst_set_number(record->generation, sizeof record->generation, generation);
    rst_set_number(record->checksum, sizeof record->checksum, checksum(record));
    unsigned slot = bank * slots + index;
    stored = stored &&
             storage->write(storage->context, bank, (size_t)index * ROOST_SLOT_SIZE, (uint8_t *)record, sizeof *record) &&
             read_slot(node, slot, 0, record, sizeof *record) && is_valid(record) && generation_of(record) == generation;
    if (stored) {
        node->slot = (uint16_t)slot;
    }
    rst_forget(node);
    return stored;
}

roost_status rst_next_number(roost_node *node) {
    if (node->sequence >= RST_LAST_NUMBER) {
        return ROOST_ERROR_EXHAUSTED;
    }
    if (node->reserved == 0) {
        rst_record *record = rst_load(node);
        if (!record) {
            return ROOST_ERROR_STORAGE;
        }
        rst_set_number(record->reserved_until, sizeof record->reserved_until, node->sequence + RST_RESERVATION);
        if (!rst_commit(node, false)) {
            return ROOST_ERROR_STORAGE;
        }
        node->reserved = RST_RESERVATION;
    }
    node->reserved--;
    node->sequence++;
    if (node->unacknowledged <= UINT8_MAX) {
        node->unacknowledged++;
    }
    return ROOST_OK;
}
