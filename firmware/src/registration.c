/* Registering, and pairing with the gateway that answers. */
#include "record.h"

#include <string.h>

enum {
    GATEWAY_TIME = 2
};

void rst_put_registration_route(roost_node *node) {
    const char *query = node->config->query;
    node->out = node->work;
    rst_put_string(node, "/rd");
    bool has_query = query && *query;
    if (has_query) {
        rst_put_byte(node, '?');
        rst_put_string(node, query);
    }
    if (node->echoed) {
        /* The route cannot grow over the answer: that lies beyond the last route and its envelope. */
        rst_put_byte(node, has_query ? '&' : '?');
        rst_put_string(node, "roost-echo=");
        rst_put_base64url(node, node->content, node->size);
    }
    node->envelope = node->out;
}

static bool put_kit(roost_node *node, const uint8_t *own, size_t own_size) {
    const char *separator = "\";kit=\"";
    node->in = node->config->kit;
    node->in_end = node->in + node->config->kit_size;
    while (rst_unread(node) > 0) {
        const uint8_t *member = node->in;
        if (!rst_skip(node)) {
            return false;
        }
        size_t size = (size_t)(node->in - member);
        if (size != own_size || memcmp(member, own, size) != 0) {
            rst_put_string(node, separator);
            rst_put_base64url(node, member, size);
            separator = " ";
        }
    }
    return true;
}

roost_status rst_put_links(roost_node *node) {
    const roost_config *config = node->config;
    /* Links that reach this far are refused by roost_start. */
    uint8_t *key = node->end - ROOST_PUBLIC_KEY_MAX;
    size_t key_size = roost_public_key(node, key);
    if (key_size == 0) {
        return ROOST_ERROR_CRYPTO;
    }
    for (unsigned i = 0; i < config->topic_count; i++) {
        const roost_topic *topic = &config->topics[i];
        rst_put_string(node, &",<"[i == 0]);
        rst_put_string(node, topic->path);
        rst_put_byte(node, '>');
        if (topic->attributes && *topic->attributes) {
            rst_put_byte(node, ';');
            rst_put_string(node, topic->attributes);
        }
        if (i > 0) {
            continue;
        }
        rst_put_string(node, ";pk=\"");
        rst_put_base64url(node, key, key_size);
        if (config->other_size > 0) {
            rst_put_string(node, "\";pk-other=\"");
            rst_put_base64url(node, config->other, config->other_size);
        }
        if (config->kit_size > 0 && !put_kit(node, key, key_size)) {
            return ROOST_ERROR_ARGUMENT;
        }
        rst_put_byte(node, '"');
    }
    return ROOST_OK;
}

roost_status rst_locate(roost_node *node) {
    const roost_transport *transport = node->config->transport;
    if (!transport->locate) {
        return ROOST_OK;
    }
    if (!rst_load(node)) {
        return ROOST_ERROR_STORAGE;
    }
    const char *address = node->record->address;
    bool found = transport->locate(transport->context, *address ? address : NULL);
    rst_forget(node);
    return found ? ROOST_OK : ROOST_ERROR_ADDRESS;
}

roost_status rst_sign_registration(roost_node *node) {
    node->out = node->envelope;
    uint8_t *payload = rst_begin_request(node, NULL);
    roost_status status = rst_put_links(node);
    return status == ROOST_OK ? rst_sign_request(node, payload) : status;
}

static bool take_handle(roost_node *node) {
    size_t size = node->size;
    if (size == 0 || size > RST_HANDLE_MAX) {
        return false;
    }
    node->handle[size] = 0;
    while (size--) {
        node->handle[size] = (char)node->content[size];
    }
    return true;
}

/* A handover outranks the configuration, which outranks the first gateway seen. */
roost_status rst_check_trust(roost_node *node, const uint8_t *gateway, bool pin) {
    rst_record *record = node->record;
    if (!rst_load(node)) {
        return ROOST_ERROR_STORAGE;
    }
    const uint8_t *trusted = node->config->gateway_identity;
    if (!trusted && record->trust == RST_TRUST_NONE) {
        record->trust = RST_TRUST_FIRST_SEEN;
        memmove(record->gateway, gateway, ROOST_IDENTITY_SIZE);
        if (pin) {
            return rst_commit(node) ? ROOST_PAIRED : ROOST_ERROR_STORAGE;
        }
    }
    if (!trusted || record->trust == RST_TRUST_HANDOVER) {
        trusted = record->gateway;
    }
    bool same = memcmp(trusted, gateway, ROOST_IDENTITY_SIZE) == 0;
    rst_forget(node);
    return same ? ROOST_PAIRED : ROOST_UNVERIFIED;
}

roost_status rst_take_pairing(roost_node *node) {
    node->registered = true;
    node->registered_at = node->uptime;
    node->paired = false;
    /* The check leaves the gateway's P in node->content. Its digest fits before the payload. */
    if (!take_handle(node) || !rst_verify(node) || !rst_hash(node, node->content, node->size, node->work) ||
        rst_find(node, GATEWAY_TIME) != CBOR_UNSIGNED) {
        return ROOST_UNVERIFIED;
    }
    roost_status status = rst_check_trust(node, node->work, true);
    if (status == ROOST_PAIRED) {
        node->paired = true;
        node->boot_time = (uint32_t)node->value - node->uptime;
    }
    return status;
}
