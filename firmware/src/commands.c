/* Asking for commands, and taking each at most once (docs/actuators.md). */
#include "record.h"

#include <string.h>

enum { RECEIPT_NUMBER = 1, RECEIPT_STATUS = 2, RECEIPT_RESULT = 3 };
enum { ANSWERS = 1, GATEWAY_TIME = 2, EXPIRY = 3, NAME = 4, VALUE = 5, ADDRESS = 6 };

static const char HANDOVER[] = "roost-handover";
enum { RESERVED_PREFIX = sizeof "roost-" - 1 };

void roost_ask(roost_node *node) {
    node->must_ask = true;
}

roost_status rst_sign_ask(roost_node *node) {
    rst_writer out = {node->work, node->end};
    node->kind = RST_ASK;
    rst_put_route(&out, node, "c", "/_ask");
    roost_status status = rst_begin_request(node, &out, "/_ask");
    if (status != ROOST_OK) {
        return status;
    }
    uint8_t *payload = out.at;
    if (node->command.id == 0) {
        rst_put_byte(&out, CBOR_MAP);
    } else {
        rst_put_byte(&out, CBOR_MAP | (node->result ? 3 : 2));
        rst_put_byte(&out, RECEIPT_NUMBER);
        rst_put_head(&out, CBOR_UNSIGNED, node->command.id);
        rst_put_byte(&out, RECEIPT_STATUS);
        rst_put_byte(&out, node->outcome);
        if (node->result) {
            rst_put_byte(&out, RECEIPT_RESULT);
            rst_put_text(&out, node->result);
        }
    }
    return rst_sign_request(node, &out, payload);
}

/* Commits the loaded record with this as the last command. */
static bool commit_outcome(roost_node *node, rst_outcome outcome, uint64_t id) {
    rst_record *record = rst_record_of(node);
    rst_set_number(record->command, sizeof record->command, id);
    record->outcome = (uint8_t)outcome;
    if (!rst_commit(node, false)) {
        return false;
    }
    node->command.id = id;
    node->outcome = (uint8_t)outcome;
    node->must_ask = true;
    return true;
}

/* Slides the text over its head, to make room for a NUL. The map cannot be searched afterwards. */
static const char *terminate(const rst_span *text) {
    char *start = (char *)text->at - 1;
    memmove(start, text->at, rst_size(*text));
    start[rst_size(*text)] = 0;
    return start;
}

/* On ROOST_HANDED_OVER the record is loaded and changed; on ROOST_OK the handover is unusable. */
static RST_OWN_FRAME roost_status prepare_handover(roost_node *node, const rst_span *map) {
    const roost_transport *transport = node->config->transport;
    rst_item item;
    if (!rst_find_typed(map, VALUE, CBOR_BYTES, &item) || item.value != ROOST_IDENTITY_SIZE) {
        return ROOST_OK;
    }
    const uint8_t *gateway = item.content.at;
    const char *address = NULL;
    if (rst_find(map, ADDRESS, &item)) {
        if (item.major != CBOR_TEXT || item.value > RST_TEXT_MAX || !transport->locate) {
            return ROOST_OK;
        }
        address = terminate(&item.content);
        bool found = transport->locate(transport->context, address);
        /* Back to the old gateway, which gets the receipt either way. */
        (void)rst_locate(node);
        if (!found) {
            return ROOST_OK;
        }
    }
    rst_record *record = rst_load(node);
    if (!record) {
        return ROOST_ERROR_STORAGE;
    }
    record->trust = RST_TRUST_HANDOVER;
    memcpy(record->gateway, gateway, ROOST_IDENTITY_SIZE);
    if (address) {
        memset(record->address, 0, sizeof record->address);
        memcpy(record->address, address, rst_size(item.content));
    }
    return ROOST_HANDED_OVER;
}

static bool read_value(roost_command *command, const rst_span *map) {
    rst_item item;
    *command = (roost_command){.id = command->id};
    if (!rst_find(map, VALUE, &item)) {
        return true;
    }
    if (item.major == CBOR_TEXT) {
        command->type = ROOST_VALUE_TEXT;
        command->text_size = rst_size(item.content);
        command->text = terminate(&item.content);
    } else if (item.initial == CBOR_FALSE || item.initial == CBOR_TRUE) {
        command->type = ROOST_VALUE_BOOLEAN;
        command->integer = item.initial == CBOR_TRUE;
    } else if (!rst_to_double(&item, &command->number)) {
        return false;
    } else if (item.major == CBOR_SIMPLE) {
        command->type = ROOST_VALUE_NUMBER;
    } else {
        command->type = ROOST_VALUE_INTEGER;
        command->integer = item.major == CBOR_NEGATIVE ? -1 - (int64_t)item.value : (int64_t)item.value;
    }
    return true;
}

/* ROOST_COMMAND if it is for the application, ROOST_HANDED_OVER for a handover, and ROOST_OK if it fails. */
static RST_OWN_FRAME roost_status read_command(roost_node *node, const rst_span *map) {
    rst_item name;
    if (!rst_find_typed(map, NAME, CBOR_TEXT, &name)) {
        return ROOST_OK;
    }
    if (name.value >= RESERVED_PREFIX && memcmp(name.content.at, HANDOVER, RESERVED_PREFIX) == 0) {
        bool handover = name.value == sizeof HANDOVER - 1 && memcmp(name.content.at, HANDOVER, sizeof HANDOVER - 1) == 0;
        return handover ? ROOST_HANDED_OVER : ROOST_OK;
    }
    if (!node->config->commands || !read_value(&node->command, map)) {
        return ROOST_OK;
    }
    node->command.name = terminate(&name.content);
    return ROOST_COMMAND;
}

/* Whether the command is new and answers the request just made. If so, it also sets the clock. */
static RST_OWN_FRAME bool is_fresh(roost_node *node, const rst_signed *parts, bool *expired) {
    rst_item item;
    if (parts->number <= node->command.id || parts->number > RST_LAST_NUMBER ||
        !rst_find_typed(&parts->payload, ANSWERS, CBOR_UNSIGNED, &item) || item.value != node->sequence ||
        !rst_find_typed(&parts->payload, GATEWAY_TIME, CBOR_UNSIGNED, &item)) {
        return false;
    }
    node->boot_time = item.value - node->uptime;
    /* The latest that the gateway's time can be now, however long the answer was held back or took to verify. */
    rst_tick(node);
    uint64_t latest = item.value + (node->uptime - node->first_sent);
    *expired = !rst_find_typed(&parts->payload, EXPIRY, CBOR_UNSIGNED, &item) || latest >= item.value;
    return true;
}

roost_status rst_take_command(roost_node *node, const rst_span *message) {
    rst_signed parts;
    bool expired;
    if (!rst_parse_signed(message, &parts) || !rst_verify(node, &parts, "/_command") ||
        !is_fresh(node, &parts, &expired)) {
        return ROOST_UNVERIFIED;
    }
    roost_status status = expired ? ROOST_OK : read_command(node, &parts.payload);
    if (status == ROOST_HANDED_OVER) {
        status = prepare_handover(node, &parts.payload);
    }
    bool handover = status == ROOST_HANDED_OVER;
    /* Failed until the application says otherwise, so that a power cut cannot repeat the action. */
    rst_outcome outcome = handover ? RST_DONE : expired ? RST_EXPIRED : RST_FAILED;
    if (status == ROOST_ERROR_STORAGE || (!handover && !rst_load(node)) ||
        !commit_outcome(node, outcome, parts.number)) {
        return ROOST_ERROR_STORAGE;
    }
    node->leaving = handover;
    if (status == ROOST_COMMAND) {
        node->phase = RST_ACTING;
    }
    return status;
}

const roost_command *roost_current_command(const roost_node *node) {
    return node->phase == RST_ACTING ? &node->command : NULL;
}

roost_status roost_finish_command(roost_node *node, bool done, const char *result) {
    size_t size = 0;
    while (result && size <= RST_TEXT_MAX && result[size]) {
        size++;
    }
    /* The command's own text is about to be overwritten. */
    bool in_work_area = (uintptr_t)result - (uintptr_t)node->work < (uintptr_t)(node->end - node->work);
    if (node->phase != RST_ACTING || size > RST_TEXT_MAX || in_work_area) {
        return ROOST_ERROR_ARGUMENT;
    }
    node->phase = RST_FREE;
    node->result = result;
    if (!done) {
        return ROOST_OK;
    }
    node->outcome = RST_DONE;
    return rst_load(node) && commit_outcome(node, RST_DONE, node->command.id) ? ROOST_OK : ROOST_ERROR_STORAGE;
}
