/* The frame counters, and the key that they belong to, in a log like the node's own. In its records, `key` is the
 * association, `reserved_until` is above every counter sent, and `command` is the lowest that may still be taken. */
#include "link.h"

#include "../record.h"

#include <string.h>

/* As a key type, which no node's record has. */
enum {
    LINK_KEY = 0x80
};

typedef char association_fits_a_record[sizeof(rst_association) <= ROOST_KEY_RECORD_SIZE ? 1 : -1];

static bool is_this_nodes(const rst_link *link, const rst_association *stored) {
    const rst_association *own = &link->association;
    return memcmp(stored->identity, own->identity, sizeof own->identity) == 0 &&
           memcmp(stored->address, own->address, sizeof own->address) == 0 && stored->pan == own->pan &&
           (rst_level_bit(stored->level) & link->levels);
}

static roost_status resume(rst_link *link, const rst_record *record) {
    roost_status status = rst_scan(&link->own);
    if (status != ROOST_OK || link->own.generation == 0) {
        return status;
    }
    /* The node's own banks, by mistake. */
    if (record->key_type != LINK_KEY) {
        return ROOST_ERROR_ARGUMENT;
    }
    rst_association stored;
    memcpy(&stored, record->key, sizeof stored);
    /* The scan skips numbers if it finds a damaged slot, and that may have held a later counter of the gateway's. */
    if (link->own.sequence == record->reserved_until && is_this_nodes(link, &stored) &&
        rst_check_trust(link->node, record->gateway, false) == ROOST_PAIRED) {
        link->association = stored;
        link->lowest_counter = (uint32_t)record->command;
        link->keyed = true;
    }
    return ROOST_OK;
}

roost_status rst_resume_link(rst_link *link) {
    if (!link->config->storage) {
        return ROOST_OK;
    }
    rst_record record;
    link->own.record = &record;
    roost_status status = resume(link, &record);
    rst_forget(&link->own);
    link->own.record = NULL;
    return status;
}

/* Each commit erases a bank, so the two leave no trace of the old key. */
roost_status rst_renew_counters(rst_link *link, const uint8_t *gateway) {
    roost_node *own = &link->own;
    own->sequence = own->reserved = 0;
    link->lowest_counter = 0;
    rst_record record;
    bool stored = true;
    own->record = &record;
    for (unsigned bank = 0; link->config->storage && stored && bank < 2; bank++) {
        rst_forget(own);
        record.key_type = LINK_KEY;
        memcpy(record.key, &link->association, sizeof link->association);
        memcpy(record.gateway, gateway, ROOST_IDENTITY_SIZE);
        own->next_slot = 0;
        stored = rst_commit(own);
    }
    own->record = NULL;
    return stored ? ROOST_OK : ROOST_ERROR_STORAGE;
}

bool rst_take_counter(rst_link *link, uint32_t *counter) {
    roost_node *own = &link->own;
    if (own->sequence >= RST_LAST_COUNTER) {
        return false;
    }
    *counter = (uint32_t)own->sequence;
    if (!link->config->storage) {
        own->sequence++;
        return true;
    }
    rst_record record;
    own->record = &record;
    roost_status status = rst_next_number(own);
    own->record = NULL;
    if (status != ROOST_OK) {
        link->fault = status;
    }
    return status == ROOST_OK;
}

bool rst_store_lowest_counter(rst_link *link) {
    if (!link->config->storage || link->association.level == 0) {
        return true;
    }
    rst_record record;
    link->own.record = &record;
    bool stored = rst_load(&link->own);
    if (stored) {
        record.command = link->lowest_counter;
        stored = rst_commit(&link->own);
    }
    link->own.record = NULL;
    if (!stored) {
        link->fault = ROOST_ERROR_STORAGE;
    }
    return stored;
}
