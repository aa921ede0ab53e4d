/* The stored state: a log of whole records in two banks. The valid one with the highest generation counts, and a bank
 * is erased only while the other holds it. docs/porting.md describes the layout, which devices in the field depend on.
 */
#ifndef RST_RECORD_H
#define RST_RECORD_H

#include "node.h"

enum { RST_NO_KEY = 0 };

typedef enum { RST_TRUST_NONE, RST_TRUST_FIRST_SEEN, RST_TRUST_HANDOVER } rst_trust;

/* Numbers are big-endian. Every later layout keeps the size, magic, version, generation and checksum in place. */
typedef struct {
    uint8_t magic[3];
    uint8_t version;
    uint8_t generation[4];
    uint8_t key_type;
    uint8_t trust;
    uint8_t outcome;
    uint8_t unused;
    uint8_t reserved_until[8];
    uint8_t command[8];
    uint8_t gateway[ROOST_IDENTITY_SIZE];
    uint8_t key[ROOST_KEY_RECORD_SIZE];
    char address[RST_TEXT_MAX];
    uint8_t checksum[4];
} rst_record;

typedef char rst_record_fills_a_slot[sizeof(rst_record) == ROOST_SLOT_SIZE ? 1 : -1];

/* The one copy in memory. It may hold the private key, so every use ends in rst_commit or rst_forget. */
static inline rst_record *rst_record_of(const roost_node *node) {
    return (rst_record *)(node->end - sizeof(rst_record));
}

/* Finds and loads the newest record, or an empty one. `damaged` counts slots that are neither valid nor blank. */
roost_status rst_scan(roost_node *node, unsigned *damaged);
/* NULL if storage fails. */
rst_record *rst_load(roost_node *node);
bool rst_commit(roost_node *node, bool in_other_bank);
void rst_forget(roost_node *node);
void rst_set_number(uint8_t *field, size_t size, uint64_t value);

roost_status rst_next_number(roost_node *node);

#endif
