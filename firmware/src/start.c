/* Checks the configuration, and lays the node out in the caller's memory. */
#include "node.h"

#include <string.h>

enum { TOPICS_MAX = 64, SEGMENTS_MAX = 4, CONFIRM_EVERY_MAX = 128, OTHER_MAX = 4096 };
enum {
    /* Enough to verify the longest command and then store its number. */
    SMALLEST_WORK_AREA = RST_VERIFY_ROOM + RST_ANSWER_ROOM - 2 * ROOST_DIGEST_SIZE + ROOST_SLOT_SIZE,
    /* What a reading needs in the work area beside a copy of its pack: the long path, the envelope, the answer. */
    READING_OVERHEAD = sizeof "/ps/data/" + 32 + RST_PATH_MAX + RST_ENVELOPE_OVERHEAD + RST_ANSWER_ROOM,
    SMALLEST_QUEUE = 32,
    /* Keeps the largest pack, signed, within the gateway's 16 KiB. */
    LARGEST_QUEUE = 16000
};

struct alignment_probe {
    char first;
    roost_node node;
};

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
        if (!rst_is_alphanumeric((uint8_t)path[i])) {
            return false;
        }
    }
    return segments <= SEGMENTS_MAX && i <= RST_PATH_MAX;
}

static bool is_usable(const roost_config *config) {
    if (!config->crypto || !config->transport || !config->storage || !config->clock || !config->topics ||
        config->storage->bank_size < ROOST_SLOT_SIZE || config->topic_count == 0 || config->topic_count > TOPICS_MAX ||
        config->confirm_every > CONFIRM_EVERY_MAX || config->other_size > (config->kit_size ? 0 : OTHER_MAX)) {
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
    size_t work = 0;
    roost_status status = rst_measure_registration(node, &work);
    if (status != ROOST_OK) {
        return status;
    }
    if (work < SMALLEST_WORK_AREA) {
        work = SMALLEST_WORK_AREA;
    }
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
    size_t padding = -(uintptr_t)memory % offsetof(struct alignment_probe, node);
    *started = NULL;
    if (!is_usable(config)) {
        return ROOST_ERROR_ARGUMENT;
    }
    if (size < padding + sizeof(roost_node) + SMALLEST_QUEUE + SMALLEST_WORK_AREA) {
        return ROOST_ERROR_MEMORY;
    }
    roost_node *node = (roost_node *)(void *)(memory + padding);
    memset(node, 0, sizeof *node);
    node->config = config;
    /* Sizes within the memory are kept in 16 bits. */
    node->end = memory + (size < UINT16_MAX ? size : UINT16_MAX);
    roost_status status = rst_load_identity(node, renew);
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
