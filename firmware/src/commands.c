/* Asking for commands, and taking each at most once (docs/actuators.md). */
#include "record.h"

#include <string.h>

enum {
    RECEIPT_NUMBER = 1,
    RECEIPT_STATUS = 2,
    RECEIPT_RESULT = 3
};
enum {
    ANSWERS = 1,
    GATEWAY_TIME = 2,
    EXPIRY = 3,
    NAME = 4,
    VALUE = 5,
    ADDRESS = 6
};

static const char HANDOVER[] = "roost-handover";
enum {
    RESERVED_PREFIX = sizeof "roost-" - 1
};

void roost_ask(roost_node *node) {
    node->must_ask = true;
    /* Commands need the gateway's key, so a pairing that failed is tried again. */
    node->registered &= node->paired;
}

roost_status rst_sign_ask(roost_node *node) {
    rst_put_route(node, "/c", "/_ask");
    uint8_t *payload = rst_begin_request(node, "/_ask");
    rst_put_byte(node, CBOR_MAP);
    if (node->command.id != 0) {
        *payload = CBOR_MAP | (node->result ? 3 : 2);
        rst_put_number_member(node, RECEIPT_NUMBER, (int64_t)node->command.id);
        rst_put_number_member(node, RECEIPT_STATUS, node->outcome);
        rst_put_text_member(node, RECEIPT_RESULT, node->result);
    }
    return rst_sign_request(node, payload);
}

/* Slides a text over its head, to make room for a NUL. The map cannot be searched afterwards. */
static const char *terminate(const uint8_t *text, size_t size) {
    char *start = (char *)text - 1;
    memmove(start, text, size);
    start[size] = 0;
    return start;
}

/* Changes the loaded record, if the handover is usable. */
static bool hand_over(roost_node *node) {
    const roost_transport *transport = node->config->transport;
    rst_record *record = node->record;
    if (rst_find(node, VALUE) != CBOR_BYTES || node->size != ROOST_IDENTITY_SIZE) {
        return false;
    }
    const uint8_t *gateway = node->content;
    int major = rst_find(node, ADDRESS);
    if (major != CBOR_INVALID) {
        if (major != CBOR_TEXT || node->size > RST_TEXT_MAX || !transport->locate) {
            return false;
        }
        const char *address = terminate(node->content, node->size);
        bool found = transport->locate(transport->context, address);
        /* Back to the old gateway, which gets the receipt either way. */
        (void)transport->locate(transport->context, record->address[0] ? record->address : NULL);
        if (!found) {
            return false;
        }
        memset(record->address, 0, sizeof record->address);
        memmove(record->address, address, node->size);
    }
    record->trust = RST_TRUST_HANDOVER;
    memmove(record->gateway, gateway, ROOST_IDENTITY_SIZE);
    return true;
}

static bool read_value(roost_node *node) {
    roost_command *command = &node->command;
    int major = rst_find(node, VALUE);
    command->type = ROOST_VALUE_NONE;
    command->text = NULL;
    if (major == CBOR_INVALID) {
        return true;
    }
    if (major == CBOR_TEXT) {
        command->type = ROOST_VALUE_TEXT;
        command->text_size = node->size;
        command->text = terminate(node->content, node->size);
    } else if (major <= CBOR_NEGATIVE) {
        command->type = ROOST_VALUE_INTEGER;
        command->integer = (int64_t)(major == CBOR_NEGATIVE ? ~node->value : node->value);
        return node->value <= INT64_MAX;
    } else if ((node->initial | 1) == CBOR_TRUE) {
        command->type = ROOST_VALUE_BOOLEAN;
        command->integer = node->initial & 1;
    } else {
        command->type = ROOST_VALUE_NUMBER;
        return rst_to_double(node, &command->number);
    }
    return true;
}

/* ROOST_COMMAND if it is for the application, ROOST_HANDED_OVER if it is done, and ROOST_OK if it fails. */
static roost_status read_command(roost_node *node) {
    if (rst_find(node, NAME) != CBOR_TEXT) {
        return ROOST_OK;
    }
    const uint8_t *name = node->content;
    size_t size = node->size;
    if (size >= RESERVED_PREFIX && memcmp(name, HANDOVER, RESERVED_PREFIX) == 0) {
        bool done = size == sizeof HANDOVER - 1 && memcmp(name, HANDOVER, size) == 0 && hand_over(node);
        return done ? ROOST_HANDED_OVER : ROOST_OK;
    }
    if (!node->config->commands || !read_value(node)) {
        return ROOST_OK;
    }
    node->command.name = terminate(name, size);
    return ROOST_COMMAND;
}

roost_status rst_take_command(roost_node *node) {
    rst_record *record = node->record;
    uint64_t id = rst_verify(node);
    if (id <= node->command.id || id > RST_LAST_NUMBER || rst_find(node, ANSWERS) != CBOR_UNSIGNED ||
        node->value != node->sequence || rst_find(node, GATEWAY_TIME) != CBOR_UNSIGNED) {
        return ROOST_UNVERIFIED;
    }
    /* The latest that the gateway's time can be now, however long the answer was held back or took to verify. */
    rst_tick(node);
    uint32_t latest = (uint32_t)node->value + (node->uptime - node->first_sent);
    if (!rst_load(node)) {
        return ROOST_ERROR_STORAGE;
    }
    roost_status status = ROOST_OK;
    uint8_t outcome = RST_EXPIRED;
    if (rst_find(node, EXPIRY) == CBOR_UNSIGNED && latest < node->value) {
        status = read_command(node);
        /* Failed until the application says otherwise, so that a power cut cannot repeat the action. */
        outcome = status == ROOST_HANDED_OVER ? RST_DONE : RST_FAILED;
    }
    record->command = id;
    record->outcome = outcome;
    if (!rst_commit(node)) {
        return ROOST_ERROR_STORAGE;
    }
    node->command.id = id;
    node->outcome = outcome;
    node->must_ask = true;
    node->leaving = status == ROOST_HANDED_OVER;
    if (status == ROOST_COMMAND) {
        node->phase = RST_ACTING;
    }
    return status;
}

const roost_command *roost_current_command(const roost_node *node) {
    return node->phase == RST_ACTING ? &node->command : NULL;
}

roost_status roost_finish_command(roost_node *node, bool done, const char *result) {
    if (node->phase != RST_ACTING) {
        return ROOST_ERROR_ARGUMENT;
    }
    node->phase = RST_FREE;
    node->result = result && strlen(result) <= RST_TEXT_MAX ? result : NULL;
    if (!done) {
        return ROOST_OK;
    }
    node->outcome = RST_DONE;
    if (!rst_load(node)) {
        return ROOST_ERROR_STORAGE;
    }
    node->record->outcome = RST_DONE;
    return rst_commit(node) ? ROOST_OK : ROOST_ERROR_STORAGE;
}
