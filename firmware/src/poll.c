/* A sensor's duties: what to send next, and what to do about each answer. */
#include "node.h"

#include <string.h>

enum {
    RESET = 0,
    UNAUTHORIZED = RST_CODE(4, 1),
    FORBIDDEN = RST_CODE(4, 3),
    NOT_FOUND = RST_CODE(4, 4),
    INCOMPLETE = RST_CODE(4, 8),
    SERVER_ERRORS = RST_CODE(5, 0),
    UNAVAILABLE = RST_CODE(5, 3)
};
enum { PAIR_AGAIN_EVERY = 128 };

#define DAY_S UINT32_C(86400)
/* Half the clock's range, so that no wrap goes unseen. */
#define LONGEST_WAIT_MS UINT32_C(0x7fffffff)

static const char STALE[] = "stale:";

static bool must_register(const roost_node *node) {
    if (!node->registered) {
        return true;
    }
    /* Before a reading, and never twice in a row: to retry a failed pairing, or to correct the clock's drift. */
    if (node->queued == 0 || node->kind == RST_REGISTRATION) {
        return false;
    }
    if (!node->paired) {
        return node->sequence % PAIR_AGAIN_EVERY == 0;
    }
    return node->config->timestamps && node->uptime - node->registered_at >= DAY_S;
}

static roost_status send_next(roost_node *node) {
    roost_status status;
    node->confirmable = true;
    if (!node->leaving && must_register(node)) {
        node->registered = false;
        status = rst_sign_registration(node);
    } else if (node->leaving || (node->must_ask && node->paired && (node->queued == 0 || node->failures == 0))) {
        /* Before readings, unless it is failing: neither may starve the other. */
        status = rst_sign_ask(node);
    } else if (node->queued > 0) {
        status = rst_sign_reading(node);
    } else {
        node->result = NULL;
        return ROOST_IDLE;
    }
    if (status != ROOST_OK) {
        node->phase = RST_FREE;
        rst_back_off(node);
        return status;
    }
    rst_tick(node);
    node->first_sent = node->uptime;
    rst_begin_exchange(node);
    if (node->confirmable) {
        return ROOST_LISTENING;
    }
    rst_remove_pack(node);
    return ROOST_SENT;
}

/* The same bytes go again, so that the gateway knows a repeat. Only a registration takes a new number. */
static void hold(roost_node *node) {
    node->phase = node->kind == RST_REGISTRATION ? RST_FREE : RST_HOLDING;
    rst_back_off(node);
}

static roost_status take_success(roost_node *node, const rst_answer *answer) {
    node->unacknowledged = 0;
    if (node->kind == RST_ASK) {
        node->failures = 0;
        node->must_ask = false;
        node->result = NULL;
        return rst_size(answer->payload) > 0 ? rst_take_command(node, &answer->payload) : ROOST_OK;
    }
    node->must_ask |= answer->max_age == 0;
    /* The failures stand, or a reading that is always refused would make the node register without a pause. */
    if (node->kind == RST_REGISTRATION) {
        return rst_take_pairing(node, answer);
    }
    node->failures = 0;
    rst_remove_pack(node);
    return ROOST_ACCEPTED;
}

static roost_status take_refusal(roost_node *node, const rst_answer *answer) {
    unsigned code = node->code;
    if (code >= SERVER_ERRORS || code == INCOMPLETE) {
        hold(node);
        if (code == UNAVAILABLE && answer->max_age > 0) {
            uint32_t wait = (answer->max_age < DAY_S ? answer->max_age : DAY_S) * 1000;
            rst_set_timer(node, wait + wait / 1024 * node->jitter);
        }
        return ROOST_REFUSED;
    }
    if (node->kind == RST_REGISTRATION) {
        /* Only one challenge in a row is met without a pause. */
        if (code == UNAUTHORIZED && !node->echoed && rst_size(answer->option) - 1 < RST_ECHO_MAX) {
            rst_prepare_echo(node, &answer->option);
            return ROOST_OK;
        }
        rst_back_off(node);
        return ROOST_REFUSED;
    }
    if (code == RESET || code == UNAUTHORIZED || code == FORBIDDEN || code == NOT_FOUND) {
        /* Also after `stale`, since the answer sets the clock. */
        node->registered = false;
        rst_back_off(node);
        if (code != UNAUTHORIZED || rst_size(answer->payload) < sizeof STALE - 1 ||
            memcmp(answer->payload.at, STALE, sizeof STALE - 1) != 0) {
            return ROOST_REFUSED;
        }
    }
    if (node->kind == RST_ASK) {
        /* The application's text may be what was refused. */
        node->must_ask = node->result != NULL;
        node->result = NULL;
        return ROOST_REFUSED;
    }
    rst_remove_pack(node);
    return ROOST_DROPPED;
}

static RST_OWN_FRAME roost_status listen(roost_node *node) {
    rst_answer answer;
    roost_status status = rst_continue_exchange(node, &answer);
    if (status != ROOST_ACCEPTED && status != ROOST_UNANSWERED) {
        return status;
    }
    node->phase = RST_FREE;
    node->timer_length = 0;
    if (node->leaving) {
        /* Whatever the old gateway says, it is no longer trusted. */
        node->leaving = node->registered = node->paired = node->must_ask = false;
        return ROOST_OK;
    }
    if (status == ROOST_UNANSWERED) {
        hold(node);
        return status;
    }
    return node->code >> 5 == 2 ? take_success(node, &answer) : take_refusal(node, &answer);
}

static roost_status step(roost_node *node) {
    if (node->phase == RST_ACTING) {
        return ROOST_ACTING;
    }
    if (node->phase == RST_LISTENING) {
        return listen(node);
    }
    if (rst_time_left(node) > 0) {
        return ROOST_PAUSED;
    }
    node->timer_length = 0;
    if (node->phase != RST_HOLDING) {
        return send_next(node);
    }
    /* The gateway may have moved. If it cannot be looked up, the old address is still worth a try. */
    (void)rst_locate(node);
    rst_begin_exchange(node);
    return ROOST_LISTENING;
}

roost_status roost_poll(roost_node *node, uint32_t *wait_ms) {
    rst_tick(node);
    roost_status status = step(node);
    *wait_ms = 0;
    if (status == ROOST_LISTENING || status == ROOST_PAUSED) {
        *wait_ms = rst_time_left(node);
    } else if (status == ROOST_IDLE || status == ROOST_ACTING) {
        *wait_ms = LONGEST_WAIT_MS;
    }
    return status;
}

unsigned roost_last_code(const roost_node *node) {
    return (node->code >> 5U) * 100U + (node->code & 31U);
}
