#include "record.h"

#include <string.h>

enum {
    MAGIC = 0x7452,
    VERSION = 1
};

static bool read_slot(const roost_node *node, unsigned slot) {
    const roost_storage *storage = node->config->storage;
    return storage->read(storage->context, slot / node->slots, (size_t)(slot % node->slots) * ROOST_SLOT_SIZE,
                         (uint8_t *)node->record, ROOST_SLOT_SIZE);
}

/* CRC-32 as in zlib. */
static uint32_t checksum(const rst_record *record) {
    uint32_t crc = UINT32_MAX;
    for (size_t i = 0; i < offsetof(rst_record, checksum); i++) {
        crc ^= ((const uint8_t *)record)[i];
        for (unsigned bit = 0; bit < 8; bit++) {
            crc = crc >> 1 ^ (crc & 1 ? UINT32_C(0xedb88320) : 0);
        }
    }
    return ~crc;
}

static bool is_valid(const rst_record *record) {
    return record->magic == MAGIC && record->checksum == checksum(record);
}

void rst_forget(roost_node *node) {
    memset(node->record, 0, sizeof(rst_record));
}

bool rst_load(roost_node *node) {
    if (read_slot(node, node->slot) && is_valid(node->record)) {
        node->record->checksum = 0;
        return true;
    }
    rst_forget(node);
    return false;
}

roost_status rst_scan(roost_node *node) {
    const rst_record *record = node->record;
    uint32_t skipped = 0;
    for (unsigned slot = 0; slot < 2U * node->slots; slot++) {
        /* An unreadable slot may be the newest, so nothing can be concluded from the rest. */
        if (!read_slot(node, slot)) {
            return ROOST_ERROR_STORAGE;
        }
        if (memcmp(record, (const uint8_t *)record + 1, ROOST_SLOT_SIZE - 1) == 0) {
            continue; /* erased */
        }
        if (!is_valid(record)) {
            /* It may have been a reservation that was used, and has since decayed. */
            skipped += RST_RESERVATION;
        } else if (record->generation > node->generation) {
            node->generation = record->generation;
            node->slot = (uint16_t)slot;
        }
        if (slot / node->slots == node->slot / node->slots) {
            node->next_slot = (uint16_t)(slot + 1);
        }
    }
    rst_forget(node);
    if (node->generation == 0) {
        return ROOST_OK;
    }
    if (!rst_load(node)) {
        return ROOST_ERROR_STORAGE;
    }
    node->sequence = record->reserved_until + skipped;
    return record->version == VERSION ? ROOST_OK : ROOST_ERROR_LAYOUT;
}

/* Every attempt takes a new slot and generation, since a write that is reported as failed may have left anything. */
bool rst_commit(roost_node *node) {
    const roost_storage *storage = node->config->storage;
    rst_record *record = node->record;
    unsigned slot = node->next_slot;
    bool stored = true;
    if (slot % node->slots == 0) {
        slot = node->slot < node->slots ? node->slots : 0;
        stored = storage->erase(storage->context, slot != 0);
    }
    if (stored) {
        node->next_slot = (uint16_t)(slot + 1);
        record->magic = MAGIC;
        record->version = VERSION;
        record->generation = ++node->generation;
        record->checksum = checksum(record);
        stored = storage->write(storage->context, slot / node->slots, (size_t)(slot % node->slots) * ROOST_SLOT_SIZE,
                                (const uint8_t *)record, ROOST_SLOT_SIZE) &&
                 read_slot(node, slot) && is_valid(record) && record->generation == node->generation;
    }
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
        if (!rst_load(node)) {
            return ROOST_ERROR_STORAGE;
        }
        node->record->reserved_until = node->sequence + RST_RESERVATION;
        if (!rst_commit(node)) {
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
