/* A sensor's duties: what to send next, and what to do about each answer. */
#include "exchange.h"
#include "record.h"

#include <string.h>

enum {
    RESET = 0,
    FORBIDDEN = RST_CODE(4, 3),
    NOT_FOUND = RST_CODE(4, 4),
    INCOMPLETE = RST_CODE(4, 8),
    UNAVAILABLE = RST_CODE(5, 3)
};
enum {
    PAIR_AGAIN_EVERY = 128
};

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

roost_status rst_sign(roost_node *node) {
    roost_status status = rst_next_number(node);
    if (status != ROOST_OK) {
        return status;
    }
    return node->kind == RST_REGISTRATION ? rst_sign_registration(node)
           : node->kind == RST_ASK        ? rst_sign_ask(node)
                                          : rst_sign_request(node, rst_put_reading(node));
}

static roost_status prepare_next(roost_node *node) {
    bool echoing = node->phase == RST_ECHOING;
    node->phase = RST_FREE;
    node->confirmable = true;
    if (!node->leaving && must_register(node)) {
        node->registered = false;
        node->kind = RST_REGISTRATION;
        if (!echoing) {
            roost_status located = rst_locate(node);
            if (located != ROOST_OK) {
                return located;
            }
            node->echoed = false;
            rst_put_registration_route(node);
        }
    } else if (node->must_ask && node->paired && (node->queued == 0 || node->failures == 0 || node->leaving)) {
        /* Before readings, unless it is failing: neither may starve the other. */
        node->kind = RST_ASK;
    } else if (node->queued > 0) {
        node->kind = RST_READING;
    } else {
        node->result = NULL;
        return ROOST_IDLE;
    }
    const roost_channel *channel = node->config->channel;
    return channel ? channel->prepare(node) : rst_sign(node);
}

static roost_status send_next(roost_node *node) {
    roost_status status = prepare_next(node);
    /* A signature can take many seconds, which must not count against the timer. */
    rst_tick(node);
    if (status < ROOST_OK) {
        rst_back_off(node);
    }
    if (status != ROOST_OK) {
        return status;
    }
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

static roost_status take_success(roost_node *node) {
    node->unacknowledged = 0;
    if (node->kind == RST_ASK) {
        node->failures = 0;
        node->must_ask = false;
        node->result = NULL;
        return rst_unread(node) > 0 ? rst_take_command(node) : ROOST_OK;
    }
    node->must_ask |= node->max_age == 0;
    /* The failures stand, or a reading that is always refused would make the node register without a pause. */
    if (node->kind == RST_REGISTRATION) {
        return rst_take_pairing(node);
    }
    node->failures = 0;
    rst_remove_pack(node);
    return ROOST_ACCEPTED;
}

static roost_status take_refusal(roost_node *node) {
    unsigned code = node->code;
    if (code >= COAP_SERVER_ERRORS || code == INCOMPLETE) {
        hold(node);
        if (code == UNAVAILABLE && node->max_age > 0) {
            rst_set_timer(node, (node->max_age < DAY_S ? node->max_age : DAY_S) * 1000);
        }
        return ROOST_REFUSED;
    }
    if (node->kind == RST_REGISTRATION) {
        /* Only one challenge in a row is met without a pause. */
        if (code == COAP_UNAUTHORIZED && !node->echoed && node->size - 1 < RST_ECHO_MAX) {
            node->echoed = true;
            node->phase = RST_ECHOING;
            rst_put_registration_route(node);
            return ROOST_OK;
        }
        rst_back_off(node);
        return ROOST_REFUSED;
    }
    if (code == RESET || code == COAP_UNAUTHORIZED || code == FORBIDDEN || code == NOT_FOUND) {
        /* Also after `stale`, since the answer sets the clock. */
        node->registered = false;
        rst_back_off(node);
        if (code != COAP_UNAUTHORIZED || rst_unread(node) < sizeof STALE - 1 ||
            memcmp(node->in, STALE, sizeof STALE - 1) != 0) {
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

static roost_status listen(roost_node *node) {
    roost_status status = rst_continue_exchange(node);
    if (status != ROOST_ACCEPTED && status != ROOST_UNANSWERED) {
        return status;
    }
    node->phase = RST_FREE;
    node->time_left = 0;
    if (node->leaving) {
        /* Whatever the old gateway says, it is no longer trusted. */
        node->leaving = node->registered = node->paired = node->must_ask = false;
        return ROOST_OK;
    }
    if (status == ROOST_UNANSWERED) {
        hold(node);
        return status;
    }
    const roost_channel *channel = node->config->channel;
    if (channel && (status = channel->take(node)) != ROOST_ACCEPTED) {
        return status;
    }
    return node->code >> 5 == 2 ? take_success(node) : take_refusal(node);
}

static roost_status step(roost_node *node) {
    if (node->phase == RST_ACTING) {
        return ROOST_ACTING;
    }
    if (node->phase == RST_LISTENING) {
        return listen(node);
    }
    if (node->time_left > 0) {
        return ROOST_PAUSED;
    }
    if (node->phase != RST_HOLDING) {
        return send_next(node);
    }
    /* The gateway may have moved. If it cannot be looked up, the old address is still worth a try. */
    (void)rst_locate(node);
    rst_tick(node);
    rst_begin_exchange(node);
    return ROOST_LISTENING;
}

roost_status roost_poll(roost_node *node, uint32_t *wait_ms) {
    rst_tick(node);
    node->out_end = node->end;
    roost_status status = step(node);
    *wait_ms = 0;
    if (status == ROOST_LISTENING || status == ROOST_PAUSED) {
        *wait_ms = node->time_left;
    } else if (status == ROOST_IDLE || status == ROOST_ACTING) {
        *wait_ms = LONGEST_WAIT_MS;
    }
    return status;
}

unsigned roost_last_code(const roost_node *node) {
    return (node->code >> 5U) * 100U + (node->code & 31U);
}
