#include "node.h"

enum { DEFAULT_MAX_BACKOFF_S = 300, MAX_DOUBLINGS = 16 };

void rst_tick(roost_node *node) {
    const roost_clock *clock = node->config->clock;
    node->now = clock->milliseconds(clock->context);
    uint32_t seconds = (node->now - node->second_mark) / 1000;
    node->uptime += seconds;
    node->second_mark += seconds * 1000;
}

/* From a fresh reading of the clock, since a signature can take many seconds. */
void rst_set_timer(roost_node *node, uint32_t milliseconds) {
    rst_tick(node);
    node->timer_start = node->now;
    node->timer_length = milliseconds;
}

uint32_t rst_time_left(const roost_node *node) {
    uint32_t elapsed = node->now - node->timer_start;
    return elapsed < node->timer_length ? node->timer_length - elapsed : 0;
}

/* Between half of the step and all of it, so that nodes which failed together do not return together. */
void rst_back_off(roost_node *node) {
    uint32_t longest = node->config->max_backoff_s ? node->config->max_backoff_s : DEFAULT_MAX_BACKOFF_S;
    uint32_t seconds = UINT32_C(2) << node->failures;
    uint32_t half = (seconds < longest ? seconds : longest) * 500;
    if (node->failures < MAX_DOUBLINGS) {
        node->failures++;
    }
    rst_set_timer(node, half + half / 256 * node->jitter);
}

uint64_t roost_time(roost_node *node) {
    rst_tick(node);
    return node->boot_time ? node->boot_time + node->uptime : 0;
}
