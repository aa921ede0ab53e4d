/* Checks the configuration, and lays the node out in the caller's memory. */
#include "record.h"

#include <string.h>

enum {
    TOPICS_MAX = 64,
    SEGMENTS_MAX = 4,
    CONFIRM_EVERY_MAX = 128,
    OTHER_MAX = 4096
};
enum {
    /* What a registration needs in the work area beside its query and links. With the shortest links, 64 bytes, that
     * is also enough for the longest command's signed bytes (325) and the stored record. */
    REGISTRATION_OVERHEAD =
        sizeof "/rd?&roost-echo=" + (RST_ECHO_MAX * 4 + 2) / 3 + RST_ENVELOPE_OVERHEAD + RST_ANSWER_ROOM,
    /* What a reading needs in the work area beside a copy of its pack: the long path, the envelope, the answer. */
    READING_OVERHEAD = sizeof "/ps/data/" + 32 + RST_PATH_MAX + RST_ENVELOPE_OVERHEAD + RST_ANSWER_ROOM,
    SMALLEST_QUEUE = 32,
    /* Keeps the largest pack, signed, within the gateway's 16 KiB. */
    LARGEST_QUEUE = 16000
};

static bool is_alphanumeric(unsigned character) {
    return character - '0' < 10 || (character | 0x20) - 'a' < 26;
}

static bool is_topic_path(const char *path) {
    unsigned segments = 0;
    size_t i = 0;
    if (!path || path[0] != '/') {
        return false;
    }
    for (; path[i]; i++) {
        if (path[i] == '/') {
            segments++;
            i++;
        } else if (path[i] == '.' || path[i] == '_' || path[i] == '-') {
            continue;
        }
        if (!is_alphanumeric((uint8_t)path[i])) {
            return false;
        }
    }
    return segments <= SEGMENTS_MAX && i <= RST_PATH_MAX;
}

static bool is_usable(const roost_config *config) {
    if (!config->crypto || !config->transport || !config->storage || !config->clock || !config->topics ||
        (unsigned)config->crypto->ops->signing_type - 1 >= ROOST_KEY_ES256 ||
        config->storage->bank_size - ROOST_SLOT_SIZE > RST_BANK_MAX - ROOST_SLOT_SIZE || config->topic_count == 0 ||
        config->topic_count > TOPICS_MAX || config->confirm_every > CONFIRM_EVERY_MAX ||
        config->other_size > (config->kit_size ? 0 : OTHER_MAX)) {
        return false;
    }
    for (unsigned i = 0; i < config->topic_count; i++) {
        if (!is_topic_path(config->topics[i].path)) {
            return false;
        }
    }
    return true;
}

static roost_status divide_memory(roost_node *node) {
    size_t room = (size_t)(node->end - rst_queue(node));
    node->out = rst_queue(node);
    if (node->config->query) {
        rst_put_string(node, node->config->query);
    }
    if (node->out - rst_queue(node) > RST_QUERY_MAX) {
        return ROOST_ERROR_ARGUMENT;
    }
    roost_status status = rst_put_links(node);
    if (status != ROOST_OK) {
        return status;
    }
    size_t work = (size_t)(node->out - rst_queue(node)) + REGISTRATION_OVERHEAD;
    if (work + SMALLEST_QUEUE > room) {
        return ROOST_ERROR_MEMORY;
    }
    size_t queue = (room - READING_OVERHEAD) / 2;
    if (queue > room - work) {
        queue = room - work;
    }
    node->work = rst_queue(node) + (queue < LARGEST_QUEUE ? queue : LARGEST_QUEUE);
    return ROOST_OK;
}

static roost_status start(roost_node **started, const roost_config *config, uint8_t *memory, size_t size, bool renew) {
    size_t padding = -(uintptr_t)memory % RST_ALIGNMENT;
    *started = NULL;
    if (!is_usable(config)) {
        return ROOST_ERROR_ARGUMENT;
    }
    if (size < padding + sizeof(roost_node) + REGISTRATION_OVERHEAD) {
        return ROOST_ERROR_MEMORY;
    }
    roost_node *node = (roost_node *)(void *)(memory + padding);
    memset(node, 0, sizeof *node);
    node->config = config;
    node->key_type = (uint8_t)config->crypto->ops->signing_type;
    node->slots = (uint16_t)(config->storage->bank_size / ROOST_SLOT_SIZE);
    node->end = (uint8_t *)node + (size - padding) / RST_ALIGNMENT * RST_ALIGNMENT;
    roost_status status = config->channel ? config->channel->start(node) : ROOST_OK;
    node->out_end = node->end;
    node->record = (rst_record *)(void *)node->end - 1;
    if (status == ROOST_OK) {
        status = rst_load_identity(node, renew);
    }
    if (status == ROOST_OK) {
        status = divide_memory(node);
    }
    if (status == ROOST_OK) {
        *started = node;
    }
    return status;
}

roost_status roost_start(roost_node **node, const roost_config *config, void *memory, size_t size) {
    return start(node, config, memory, size, false);
}

roost_status roost_factory_reset(roost_node **node, const roost_config *config, void *memory, size_t size) {
    return start(node, config, memory, size, true);
}
