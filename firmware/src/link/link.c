/* The transport that the node sees, and when to negotiate. */
#include "link.h"

#include "../record.h"

#include <string.h>

enum {
    DEFAULT_PAN = 0x5253,
    /* A lost fragment loses its datagram, so a long request is better off in blocks of a few frames. */
    MAX_DATAGRAM = 400,
    SILENCE = 5,
    FIRST_TIMEOUT_MS = 2000,
    RETRANSMISSIONS = 4,
    LONGEST_PAUSE_S = 3600,
    COAP_TYPE_BITS = 0x30,
    LOCAL_AND_GROUP_BITS = 0x03,
    LOCAL_UNICAST = 0x02
};

/* Leaves room for the requests that go out while a negotiation fails. */
#define WORN_OUT (RST_LAST_COUNTER - UINT32_C(0xffff))

static void send(void *context, const uint8_t *datagram, size_t size) {
    rst_link *link = context;
    if (!link->keyed || rst_is_negotiating(link)) {
        return;
    }
    if ((datagram[0] & COAP_TYPE_BITS) == 0 && link->unanswered < SILENCE) {
        link->unanswered++;
    }
    rst_send_datagram(link, datagram, size);
}

static size_t receive(void *context, uint8_t *datagram, size_t capacity) {
    rst_link *link = context;
    size_t size = link->keyed && !rst_is_negotiating(link) ? rst_receive_datagram(link) : 0;
    if (size == 0 || !rst_store_lowest_counter(link)) {
        return 0;
    }
    size = size < capacity ? size : capacity;
    memcpy(datagram, rst_incoming(link), size);
    return size;
}

static bool is_usable(const roost_link_config *config, const roost_config *node) {
    const roost_storage *storage = config->storage;
    return config->radio && node->crypto->session &&
           (!storage || (storage->bank_size >= ROOST_SLOT_SIZE && storage->bank_size <= RST_BANK_MAX));
}

static void set_up(rst_link *link, const roost_link_config *config, roost_node *node) {
    link->config = config;
    link->node = node;
    link->own_config.clock = node->config->clock;
    link->own_config.storage = config->storage;
    link->own_config.max_backoff_s = LONGEST_PAUSE_S;
    link->own.config = &link->own_config;
    link->own.slots = (uint16_t)(config->storage ? config->storage->bank_size / ROOST_SLOT_SIZE : 0);

    rst_association *association = &link->association;
    association->pan = config->pan ? config->pan : DEFAULT_PAN;
    memcpy(association->identity, node->identity, ROOST_IDENTITY_SIZE);
    memcpy(association->address, config->address ? config->address : node->identity, RST_ADDRESS_SIZE);
    if (!config->address) {
        association->address[0] = (uint8_t)((association->address[0] & ~LOCAL_AND_GROUP_BITS) | LOCAL_UNICAST);
    }
}

roost_status roost_link_start(roost_link *link, const roost_link_config *config, roost_node *node, void *memory,
                              size_t size) {
    size_t padding = -(uintptr_t)memory % RST_ALIGNMENT;
    *link = (roost_link){.state = NULL};
    if (!is_usable(config, node->config) || node->config->transport != &link->transport) {
        return ROOST_ERROR_ARGUMENT;
    }
    if (!node->config->random) {
        return ROOST_ERROR_RANDOM;
    }
    if (size < padding + sizeof(rst_link) + ROOST_DIGEST_SIZE + RST_INCOMING_ROOM) {
        return ROOST_ERROR_MEMORY;
    }
    rst_link *state = (rst_link *)(void *)((uint8_t *)memory + padding);
    memset(state, 0, size - padding);
    state->own.end = (uint8_t *)memory + size;
    set_up(state, config, node);
    roost_status status = rst_plan_negotiation(state);
    if (status == ROOST_OK) {
        status = rst_resume_link(state);
    }
    if (status == ROOST_OK) {
        status = rst_next_number(node);
    }
    if (status == ROOST_OK) {
        state->attempt[0] = node->sequence;
        link->state = state;
        link->transport =
            (roost_transport){.context = state, .send = send, .receive = receive, .max_datagram = MAX_DATAGRAM};
    }
    return status;
}

static bool needs_key(const rst_link *link) {
    return !link->keyed || link->unanswered == SILENCE || link->own.sequence >= WORN_OUT ||
           link->lowest_counter >= WORN_OUT;
}

static roost_status transmit(rst_link *link, unsigned retransmissions) {
    roost_node *own = &link->own;
    rst_send_datagram(link, link->flight, link->flight_size);
    /* The flight may have taken seconds to make. */
    rst_tick(own);
    rst_set_timer(own, (uint32_t)FIRST_TIMEOUT_MS << retransmissions);
    own->retransmissions = (uint8_t)retransmissions;
    return ROOST_LISTENING;
}

static roost_status listen(rst_link *link) {
    const roost_node *own = &link->own;
    size_t size = rst_receive_datagram(link);
    roost_status status = size > 0 ? rst_take_flight(link, size) : ROOST_LISTENING;
    if (status != ROOST_LISTENING || own->time_left > 0) {
        return status;
    }
    return own->retransmissions < RETRANSMISSIONS ? transmit(link, own->retransmissions + 1U) : ROOST_UNANSWERED;
}

static roost_status negotiate(rst_link *link) {
    roost_node *own = &link->own;
    roost_status status = rst_is_negotiating(link) ? listen(link) : rst_write_hello(link);
    if (status == ROOST_LISTENING) {
        return status;
    }
    link->incoming_size = 0;
    if (status == ROOST_OK) {
        return transmit(link, 0);
    }
    link->negotiation = RST_NOT_NEGOTIATING;
    memset(link->master, 0, sizeof link->master);
    rst_tick(own);
    if (status == ROOST_LINKED) {
        link->unanswered = own->failures = 0;
        own->time_left = 0;
    } else {
        rst_back_off(own);
    }
    return status;
}

static roost_status step(rst_link *link, uint32_t *wait_ms) {
    uint32_t pause = link->own.time_left;
    bool node_is_busy = link->keyed && (link->node->phase == RST_LISTENING || link->node->phase == RST_ACTING);
    if (rst_is_negotiating(link) || (needs_key(link) && pause == 0 && !node_is_busy)) {
        roost_status status = negotiate(link);
        *wait_ms = status == ROOST_LISTENING ? link->own.time_left : 0;
        return status;
    }
    if (!link->keyed) {
        *wait_ms = pause;
        return ROOST_PAUSED;
    }
    /* Between attempts the old key serves, since silence is no proof that it is gone. */
    roost_status status = roost_poll(link->node, wait_ms);
    if (status == ROOST_PAUSED && needs_key(link) && pause < *wait_ms) {
        *wait_ms = pause;
    }
    return status;
}

roost_status roost_link_poll(roost_link *link, uint32_t *wait_ms) {
    rst_link *state = link->state;
    *wait_ms = 0;
    if (!state) {
        return ROOST_ERROR_ARGUMENT;
    }
    /* The node's clock must be read also while only the link is at work. */
    rst_tick(state->node);
    rst_tick(&state->own);
    roost_status fault = state->fault;
    state->fault = ROOST_OK;
    return fault != ROOST_OK ? fault : step(state, wait_ms);
}

unsigned roost_link_alert(const roost_link *link) {
    return link->state->alert;
}
