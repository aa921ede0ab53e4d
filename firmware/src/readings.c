/* The queue of SenML packs. A record's time is relative to its pack, which gets its base time when it is signed. */
#include "node.h"

#include <string.h>

enum {
    NAME = 0,
    UNIT = 1,
    VALUE = 2,
    STRING_VALUE = 3,
    BOOLEAN_VALUE = 4,
    TIME = 6,
    BASE_TIME = CBOR_NEGATIVE | 2
};
enum {
    DECIMAL_FRACTION = CBOR_TAG | 4,
    RECORDS_MAX = 1000,
    DEFAULT_CONFIRM_EVERY = 16
};
/* Uptimes that differ by 1 may be a millisecond apart, which is not worth any bytes. */
enum {
    SHORTEST_DELAY_S = 2
};

static uint8_t *open_end(roost_node *node) {
    uint8_t *end = rst_queue(node) + node->queued + sizeof(rst_pack) + node->open.size;
    return end < node->work ? end : node->work;
}

/* Writes a record but for its value. */
static void begin_record(roost_node *node, const char *name, const char *unit) {
    rst_tick(node);
    if (node->open.count == 0) {
        node->open.opened = node->uptime;
    }
    uint32_t delay = node->uptime - node->open.opened;
    bool delayed = delay >= SHORTEST_DELAY_S;
    node->out = open_end(node);
    node->out_end = node->work;
    rst_put_byte(node, CBOR_MAP + 1U + (name != NULL) + (unit != NULL) + delayed);
    rst_put_text_member(node, NAME, name);
    rst_put_text_member(node, UNIT, unit);
    if (delayed) {
        rst_put_number_member(node, TIME, delay);
    }
}

static roost_status end_record(roost_node *node) {
    if (rst_overflowed(node) || node->open.count == RECORDS_MAX) {
        return ROOST_ERROR_FULL;
    }
    node->open.size = (uint16_t)(node->open.size + (node->out - open_end(node)));
    node->open.count++;
    return ROOST_OK;
}

roost_status roost_add_float(roost_node *node, const char *name, const char *unit, float value) {
    begin_record(node, name, unit);
    rst_put_byte(node, VALUE);
    return rst_put_float(node, value) ? end_record(node) : ROOST_ERROR_ARGUMENT;
}

roost_status roost_add_integer(roost_node *node, const char *name, const char *unit, int64_t value) {
    begin_record(node, name, unit);
    rst_put_number_member(node, VALUE, value);
    return end_record(node);
}

roost_status roost_add_decimal(roost_node *node, const char *name, const char *unit, int32_t mantissa,
                               int8_t exponent) {
    begin_record(node, name, unit);
    rst_put_big_endian(node, 2, VALUE << 8 | DECIMAL_FRACTION);
    rst_put_byte(node, CBOR_ARRAY | 2);
    rst_put_integer(node, exponent);
    rst_put_integer(node, mantissa);
    return end_record(node);
}

roost_status roost_add_boolean(roost_node *node, const char *name, bool value) {
    begin_record(node, name, NULL);
    rst_put_big_endian(node, 2, (unsigned)(BOOLEAN_VALUE << 8 | CBOR_FALSE) + value);
    return end_record(node);
}

roost_status roost_add_text(roost_node *node, const char *name, const char *value) {
    begin_record(node, name, NULL);
    rst_put_text_member(node, STRING_VALUE, value);
    return value ? end_record(node) : ROOST_ERROR_ARGUMENT;
}

roost_status roost_send(roost_node *node, unsigned topic, unsigned flags) {
    if (topic >= node->config->topic_count || flags > ROOST_CONFIRM || node->open.count == 0) {
        return ROOST_ERROR_ARGUMENT;
    }
    node->open.topic = (uint8_t)topic;
    node->open.confirm = flags == ROOST_CONFIRM;
    memmove(rst_queue(node) + node->queued, &node->open, sizeof(rst_pack));
    node->queued = (uint16_t)(node->queued + sizeof(rst_pack) + node->open.size);
    node->open.size = 0;
    node->open.count = 0;
    return ROOST_OK;
}

/* Only the first pack's header is read, and that one is aligned. */
static const rst_pack *oldest(roost_node *node) {
    return (const rst_pack *)(void *)(node + 1);
}

void rst_remove_pack(roost_node *node) {
    size_t size = sizeof(rst_pack) + oldest(node)->size;
    uint8_t *next = rst_queue(node) + size;
    node->queued = (uint16_t)(node->queued - size);
    memmove(rst_queue(node), next, (size_t)(node->work - next));
}

uint8_t *rst_put_reading(roost_node *node) {
    const roost_config *config = node->config;
    const rst_pack *pack = oldest(node);
    const char *path = config->topics[pack->topic].path;
    rst_put_route(node, "/", path);
    if (node->paired) {
        if (pack->topic >= 10) {
            rst_put_byte(node, '0' + pack->topic / 10U);
        }
        rst_put_byte(node, '0' + pack->topic % 10U);
    }
    /* After a failure too: only an answer shows that the cause is gone. */
    node->confirmable = pack->confirm || node->failures > 0 ||
                        node->unacknowledged >= (config->confirm_every ? config->confirm_every : DEFAULT_CONFIRM_EVERY);

    uint8_t *payload = rst_begin_request(node, path);
    const uint8_t *records = (const uint8_t *)(pack + 1);
    bool absolute = config->timestamps && node->boot_time != 0;
    uint32_t age = node->uptime - pack->opened;
    bool dated = absolute || age >= SHORTEST_DELAY_S;
    rst_put_head(node, CBOR_ARRAY, pack->count);
    rst_put_byte(node, records[0] + (unsigned)dated);
    if (dated) {
        rst_put_byte(node, BASE_TIME);
        rst_put_head(node, absolute ? CBOR_UNSIGNED : CBOR_NEGATIVE,
                     absolute ? node->boot_time + pack->opened : age - 1);
    }
    rst_put(node, records + 1, pack->size - 1U);
    return payload;
}
