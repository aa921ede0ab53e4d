/* Registering, and pairing with the gateway that answers. */
#include "record.h"

#include <string.h>

enum { GATEWAY_KEY = 1, GATEWAY_TIME = 2, KIT_OTHERS_MAX = 63 };
enum { ROUTE_BESIDE_QUERY = sizeof "/rd?&roost-echo=" + (RST_ECHO_MAX * 4 + 2) / 3 };

static void put_route(rst_writer *out, const roost_node *node, const rst_span *echo) {
    const char *query = node->config->query;
    unsigned separator = '?';
    rst_put_string(out, "/rd");
    if (query && *query) {
        rst_put_byte(out, separator);
        rst_put_string(out, query);
        separator = '&';
    }
    if (echo) {
        rst_put_byte(out, separator);
        rst_put_string(out, "roost-echo=");
        rst_put_base64url(out, echo->at, rst_size(*echo));
    }
}

static bool put_kit(rst_writer *out, const roost_config *config, const uint8_t *own, size_t own_size) {
    rst_span members = {config->kit, config->kit + config->kit_size};
    unsigned others = 0;
    while (members.at < members.end) {
        const uint8_t *member = members.at;
        if ((*member & 0xe0) != CBOR_MAP || !rst_skip(&members)) {
            return false;
        }
        size_t size = (size_t)(members.at - member);
        if (size != own_size || memcmp(member, own, size) != 0) {
            rst_put_string(out, others++ ? " " : "\";kit=\"");
            rst_put_base64url(out, member, size);
        }
    }
    return others > 0 && others <= KIT_OTHERS_MAX;
}

static roost_status put_links(rst_writer *out, roost_node *node) {
    const roost_config *config = node->config;
    /* The very end is free: the links stop at least RST_ANSWER_ROOM before it, or are refused as too long. */
    uint8_t *key = node->end - ROOST_PUBLIC_KEY_MAX;
    size_t key_size = roost_public_key(node, key);
    if (key_size == 0) {
        return ROOST_ERROR_CRYPTO;
    }
    for (unsigned i = 0; i < config->topic_count; i++) {
        const roost_topic *topic = &config->topics[i];
        rst_put_string(out, i == 0 ? "<" : ",<");
        rst_put_string(out, topic->path);
        rst_put_byte(out, '>');
        if (topic->attributes && *topic->attributes) {
            rst_put_byte(out, ';');
            rst_put_string(out, topic->attributes);
        }
        if (i > 0) {
            continue;
        }
        rst_put_string(out, ";pk=\"");
        rst_put_base64url(out, key, key_size);
        if (config->other_size > 0) {
            rst_put_string(out, "\";pk-other=\"");
            rst_put_base64url(out, config->other, config->other_size);
        }
        if (config->kit_size > 0 && !put_kit(out, config, key, key_size)) {
            return ROOST_ERROR_ARGUMENT;
        }
        rst_put_byte(out, '"');
    }
    return ROOST_OK;
}

roost_status rst_measure_registration(roost_node *node, size_t *size) {
    rst_writer out = {rst_queue(node), node->end - RST_ANSWER_ROOM};
    if (node->config->query) {
        rst_put_string(&out, node->config->query);
    }
    if (out.at - rst_queue(node) > RST_QUERY_MAX) {
        return ROOST_ERROR_ARGUMENT;
    }
    roost_status status = put_links(&out, node);
    *size = (size_t)(out.at - rst_queue(node)) + ROUTE_BESIDE_QUERY + RST_ENVELOPE_OVERHEAD + RST_ANSWER_ROOM;
    return status;
}

roost_status rst_locate(roost_node *node) {
    const roost_transport *transport = node->config->transport;
    if (!transport->locate) {
        return ROOST_OK;
    }
    rst_record *record = rst_load(node);
    if (!record) {
        return ROOST_ERROR_STORAGE;
    }
    record->checksum[0] = 0; /* ends an address of full length */
    bool found = transport->locate(transport->context, record->address[0] ? record->address : NULL);
    rst_forget(node);
    return found ? ROOST_OK : ROOST_ERROR_ADDRESS;
}

void rst_prepare_echo(roost_node *node, const rst_span *echo) {
    rst_writer out = {node->work, node->end};
    /* Out of the way first, since the route may grow over the answer. */
    uint8_t *copy = node->end - rst_size(*echo);
    memmove(copy, echo->at, rst_size(*echo));
    put_route(&out, node, &(rst_span){copy, node->end});
    node->envelope = out.at;
    node->phase = RST_ECHOING;
}

roost_status rst_sign_registration(roost_node *node) {
    rst_writer out = {node->work, node->end};
    roost_status status = ROOST_OK;
    node->kind = RST_REGISTRATION;
    node->echoed = node->phase == RST_ECHOING;
    if (node->echoed) {
        out.at = node->envelope;
    } else {
        status = rst_locate(node);
        put_route(&out, node, NULL);
    }
    if (status == ROOST_OK) {
        status = rst_begin_request(node, &out, NULL);
    }
    uint8_t *payload = out.at;
    if (status == ROOST_OK) {
        status = put_links(&out, node);
    }
    return status == ROOST_OK ? rst_sign_request(node, &out, payload) : status;
}

static bool take_handle(roost_node *node, const rst_span *handle) {
    size_t size = rst_size(*handle);
    if (size == 0 || size > RST_HANDLE_MAX) {
        return false;
    }
    node->handle[size] = 0;
    while (size--) {
        if (!rst_is_alphanumeric(handle->at[size])) {
            return false;
        }
        node->handle[size] = (char)handle->at[size];
    }
    return true;
}

/* A handover outranks the configuration, which outranks the first gateway seen. */
static roost_status check_trust(roost_node *node, const uint8_t *gateway) {
    rst_record *record = rst_load(node);
    if (!record) {
        return ROOST_ERROR_STORAGE;
    }
    const uint8_t *trusted = node->config->gateway_identity;
    if (!trusted && record->trust == RST_TRUST_NONE) {
        record->trust = RST_TRUST_FIRST_SEEN;
        memcpy(record->gateway, gateway, ROOST_IDENTITY_SIZE);
        return rst_commit(node, false) ? ROOST_PAIRED : ROOST_ERROR_STORAGE;
    }
    if (!trusted || record->trust == RST_TRUST_HANDOVER) {
        trusted = record->gateway;
    }
    bool same = memcmp(trusted, gateway, ROOST_IDENTITY_SIZE) == 0;
    rst_forget(node);
    return same ? ROOST_PAIRED : ROOST_UNVERIFIED;
}

/* If the answer is signed by the key in it, leaves that key's digest at node->work. */
static RST_OWN_FRAME bool read_answer(roost_node *node, const rst_answer *answer, uint64_t *time) {
    const roost_crypto *crypto = node->config->crypto;
    rst_signed parts;
    rst_item item;
    if (!take_handle(node, &answer->option) || !rst_parse_signed(&answer->payload, &parts) ||
        !rst_find_typed(&parts.payload, GATEWAY_KEY, CBOR_BYTES, &item) ||
        !rst_parse_public_key(node, &item.content, node->gateway_key) || !rst_verify(node, &parts, NULL) ||
        !rst_find_typed(&parts.payload, GATEWAY_TIME, CBOR_UNSIGNED, &item)) {
        return false;
    }
    *time = item.value;
    return rst_find(&parts.payload, GATEWAY_KEY, &item) &&
           crypto->ops->sha256(crypto->context, item.content.at, rst_size(item.content), node->work);
}

roost_status rst_take_pairing(roost_node *node, const rst_answer *answer) {
    uint64_t time = 0;
    roost_status status = read_answer(node, answer, &time) ? check_trust(node, node->work) : ROOST_UNVERIFIED;
    node->registered = true;
    node->registered_at = node->uptime;
    node->paired = status == ROOST_PAIRED;
    if (node->paired) {
        node->boot_time = time - node->uptime;
    }
    return status;
}
