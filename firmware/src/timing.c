/* The uptime, the calendar, and the node's one timer. */
#include "node.h"

enum {
    DEFAULT_MAX_BACKOFF_S = 300,
    MAX_DOUBLINGS = 16
};

void rst_tick(roost_node *node) {
    const roost_clock *clock = node->config->clock;
    uint32_t elapsed = clock->milliseconds(clock->context) - node->last_tick;
    node->last_tick += elapsed;
    node->time_left -= elapsed < node->time_left ? elapsed : node->time_left;
    elapsed += node->part_second;
    node->uptime += elapsed / 1000;
    node->part_second = (uint16_t)(elapsed % 1000);
}

void rst_set_timer(roost_node *node, uint32_t milliseconds) {
    node->time_left = milliseconds + milliseconds / 8 * node->jitter / 64;
}

void rst_back_off(roost_node *node) {
    uint32_t longest = node->config->max_backoff_s ? node->config->max_backoff_s : DEFAULT_MAX_BACKOFF_S;
    uint32_t wait = UINT32_C(1000) << node->failures;
    /* Two thirds, to leave room for chance. */
    longest *= 666;
    if (node->failures < MAX_DOUBLINGS) {
        node->failures++;
    }
    rst_set_timer(node, wait < longest ? wait : longest);
}

uint32_t roost_time(roost_node *node) {
    rst_tick(node);
    return node->boot_time ? node->boot_time + node->uptime : 0;
}
