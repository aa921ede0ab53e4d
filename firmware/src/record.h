/* The stored state: a log of whole records in two banks. The valid one with the highest generation counts, and a bank
 * is erased only while the other holds it. docs/porting.md describes the layout, which devices in the field depend on.
 */
#ifndef RST_RECORD_H
#define RST_RECORD_H

#include "node.h"

enum {
    RST_NO_KEY = 0
};

#define RST_BANK_MAX (UINT32_C(1) << 20)

typedef enum {
    RST_TRUST_NONE,
    RST_TRUST_FIRST_SEEN,
    RST_TRUST_HANDOVER
} rst_trust;

/* In the processor's byte order, without padding. Every later layout keeps the size, and the places of the magic, the
 * version, the generation and the checksum. */
typedef struct rst_record {
    uint16_t magic;
    uint16_t version;
    uint32_t generation;
    uint64_t reserved_until;
    uint64_t command;
    uint8_t outcome;
    uint8_t key_type;
    uint8_t trust;
    uint8_t unused;
    uint8_t gateway[ROOST_IDENTITY_SIZE];
    uint8_t key[ROOST_KEY_RECORD_SIZE];
    char address[RST_TEXT_MAX];
    uint32_t checksum;
} rst_record;

typedef char rst_record_fills_a_slot[sizeof(rst_record) == ROOST_SLOT_SIZE ? 1 : -1];

/* node->record is the one copy in memory. It may hold the private key, so every use ends in rst_commit or rst_forget.
 * A load leaves its checksum zero, which ends an address of full length. */
bool rst_load(roost_node *node);
bool rst_commit(roost_node *node);
void rst_forget(roost_node *node);

/* Finds and loads the newest record, or an empty one, and sets node->sequence past every number that may be used. */
roost_status rst_scan(roost_node *node);
roost_status rst_next_number(roost_node *node);

#endif
