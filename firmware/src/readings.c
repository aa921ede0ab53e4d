/* The queue of SenML packs. A record's time is kept relative to its pack, which gets its base time when it is signed. */
#include "node.h"

#include <string.h>

enum { NAME = 0, UNIT = 1, VALUE = 2, STRING_VALUE = 3, BOOLEAN_VALUE = 4, TIME = 6, BASE_TIME = CBOR_NEGATIVE | 2 };
enum { DECIMAL_FRACTION = CBOR_TAG | 4, RECORDS_MAX = 1000, DEFAULT_CONFIRM_EVERY = 16 };
/* Uptimes that differ by 1 may be a millisecond apart, which is not worth any bytes. */
enum { SHORTEST_DELAY_S = 2 };

static uint8_t *open_end(roost_node *node) {
    size_t used = node->queued + sizeof(rst_pack) + node->open.size;
    return used < (size_t)(node->work - rst_queue(node)) ? rst_queue(node) + used : node->work;
}

/* Writes a record up to its value. */
static void begin_record(roost_node *node, rst_writer *out, const char *name, const char *unit, unsigned label) {
    rst_tick(node);
    if (node->open.count == 0) {
        node->open.opened = node->uptime;
    }
    uint32_t delay = node->uptime - node->open.opened;
    *out = (rst_writer){open_end(node), node->work};
    rst_put_byte(out, CBOR_MAP | (1U + (name != NULL) + (unit != NULL) + (delay >= SHORTEST_DELAY_S)));
    if (name) {
        rst_put_byte(out, NAME);
        rst_put_text(out, name);
    }
    if (unit) {
        rst_put_byte(out, UNIT);
        rst_put_text(out, unit);
    }
    if (delay >= SHORTEST_DELAY_S) {
        rst_put_byte(out, TIME);
        rst_put_head(out, CBOR_UNSIGNED, delay);
    }
    rst_put_byte(out, label);
}

static roost_status end_record(roost_node *node, const rst_writer *out) {
    if (rst_overflowed(out) || node->open.count == RECORDS_MAX) {
        return ROOST_ERROR_FULL;
    }
    node->open.size = (uint16_t)(node->open.size + (out->at - open_end(node)));
    node->open.count++;
    return ROOST_OK;
}

roost_status roost_add_float(roost_node *node, const char *name, const char *unit, float value) {
    rst_writer out;
    begin_record(node, &out, name, unit, VALUE);
    return rst_put_float(&out, value) ? end_record(node, &out) : ROOST_ERROR_ARGUMENT;
}

roost_status roost_add_integer(roost_node *node, const char *name, const char *unit, int64_t value) {
    rst_writer out;
    begin_record(node, &out, name, unit, VALUE);
    rst_put_integer(&out, value);
    return end_record(node, &out);
}

roost_status roost_add_decimal(roost_node *node, const char *name, const char *unit, int32_t mantissa, int8_t exponent) {
    rst_writer out;
    begin_record(node, &out, name, unit, VALUE);
    rst_put_byte(&out, DECIMAL_FRACTION);
    rst_put_byte(&out, CBOR_ARRAY | 2);
    rst_put_integer(&out, exponent);
    rst_put_integer(&out, mantissa);
    return end_record(node, &out);
}

roost_status roost_add_boolean(roost_node *node, const char *name, bool value) {
    rst_writer out;
    begin_record(node, &out, name, NULL, BOOLEAN_VALUE);
    rst_put_byte(&out, value ? CBOR_TRUE : CBOR_FALSE);
    return end_record(node, &out);
}

roost_status roost_add_text(roost_node *node, const char *name, const char *value) {
    if (!value) {
        return ROOST_ERROR_ARGUMENT;
    }
    rst_writer out;
    begin_record(node, &out, name, NULL, STRING_VALUE);
    rst_put_text(&out, value);
    return end_record(node, &out);
}

roost_status roost_send(roost_node *node, unsigned topic, unsigned flags) {
    if (topic >= node->config->topic_count || flags > ROOST_CONFIRM || node->open.count == 0) {
        return ROOST_ERROR_ARGUMENT;
    }
    node->open.topic = (uint8_t)topic;
    node->open.confirm = flags == ROOST_CONFIRM;
    memcpy(rst_queue(node) + node->queued, &node->open, sizeof(rst_pack));
    node->queued = (uint16_t)(node->queued + sizeof(rst_pack) + node->open.size);
    node->open.size = 0;
    node->open.count = 0;
    return ROOST_OK;
}

void rst_remove_pack(roost_node *node) {
    rst_pack pack;
    memcpy(&pack, rst_queue(node), sizeof pack);
    uint8_t *next = rst_queue(node) + sizeof pack + pack.size;
    memmove(rst_queue(node), next, (size_t)(open_end(node) - next));
    node->queued = (uint16_t)(node->queued - (sizeof pack + pack.size));
}

static void put_pack(rst_writer *out, roost_node *node, const rst_pack *pack) {
    const uint8_t *records = rst_queue(node) + sizeof *pack;
    uint32_t age = node->uptime - pack->opened;
    bool absolute = node->config->timestamps && node->boot_time != 0;
    bool dated = absolute || age >= SHORTEST_DELAY_S;
    rst_put_head(out, CBOR_ARRAY, pack->count);
    rst_put_byte(out, records[0] + (unsigned)dated);
    if (dated) {
        rst_put_byte(out, BASE_TIME);
        rst_put_integer(out, absolute ? (int64_t)(node->boot_time + pack->opened) : -(int64_t)age);
    }
    rst_put(out, records + 1, pack->size - 1U);
}

roost_status rst_sign_reading(roost_node *node) {
    const roost_config *config = node->config;
    rst_pack pack;
    memcpy(&pack, rst_queue(node), sizeof pack);
    const char *path = config->topics[pack.topic].path;
    const char link[] = {(char)('0' + pack.topic / 10), (char)('0' + pack.topic % 10), 0};
    rst_writer out = {node->work, node->end};
    node->kind = RST_READING;
    rst_put_route(&out, node, pack.topic < 10 ? link + 1 : link, path);
    roost_status status = rst_begin_request(node, &out, path);
    if (status != ROOST_OK) {
        return status;
    }
    /* After a failure too: only an answer shows that the cause is gone. */
    node->confirmable = pack.confirm || node->failures > 0 ||
                        node->unacknowledged >= (config->confirm_every ? config->confirm_every : DEFAULT_CONFIRM_EVERY);
    uint8_t *payload = out.at;
    put_pack(&out, node, &pack);
    return rst_sign_request(node, &out, payload);
}
