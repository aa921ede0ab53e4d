/* A thermometer with a valve. */
#include "board.h"

#include <string.h>

#ifdef WITH_RADIO
#include "roost/link.h"
#include "zep.h"

static const roost_transport radio = {.context = (void *)&slip_transport, .send = zep_send, .receive = zep_receive};
static const roost_link_config link_config = {.radio = &radio, .storage = &board_link_storage};
static roost_link link;
static uint8_t link_memory[1536];
#define TRANSPORT (&link.transport)
#define START_LINK(node) roost_link_start(&link, &link_config, node, link_memory, sizeof link_memory)
#define POLL(node, wait) roost_link_poll(&link, wait)
/* A unit would not fit one frame. */
#define MEASURE(node) roost_add_float(node, NULL, NULL, 21.5F)
#else
#define TRANSPORT (&slip_transport)
#define START_LINK(node) ROOST_OK
#define POLL roost_poll
#define MEASURE(node) roost_add_decimal(node, NULL, "Cel", 215, -1)
#endif

static const roost_topic topics[] = {{.path = "/temp", .attributes = "rt=\"temperature\""}};
static const roost_config config = {
    .crypto = &board_crypto,
    .transport = TRANSPORT,
    .storage = &board_storage,
    .clock = &board_clock,
    .random = &board_random,
    .topics = topics,
    .topic_count = 1,
    .commands = true,
#ifdef WITH_OSCORE
    .channel = &roost_oscore,
#endif
};
static uint8_t memory[1536];

static void carry_out(roost_node *node, const roost_command *command) {
    bool known = strcmp(command->name, "valve") == 0 && command->type == ROOST_VALUE_INTEGER && command->integer >= 0 &&
                 command->integer <= 100;
    if (known) {
        board_report("valve", (int32_t)command->integer);
    }
    roost_finish_command(node, known, known ? NULL : "this node has only a valve, from 0 to 100");
}

int main(void) {
    board_start();
    roost_node *node;
    roost_status status = roost_start(&node, &config, memory, sizeof memory);
    if (status == ROOST_OK) {
        status = START_LINK(node);
    }
    if (status != ROOST_OK) {
        board_report("error", status);
        return 1;
    }
    char identity[ROOST_IDENTITY_TEXT_SIZE];
    board_print("identity ");
    board_print(roost_identity(node, identity));
    board_print("\n");

    for (uint32_t measured = board_clock.milliseconds(NULL) - PERIOD_MS;;) {
        uint32_t elapsed = board_clock.milliseconds(NULL) - measured;
        if (elapsed >= PERIOD_MS) {
            measured += elapsed;
            elapsed = 0;
            if (MEASURE(node) == ROOST_OK) {
                roost_send(node, 0, 0);
            }
        }
        uint32_t wait;
        status = POLL(node, &wait);
        if (status == ROOST_COMMAND) {
            carry_out(node, roost_current_command(node));
        } else if (status == ROOST_PAIRED) {
            board_print("paired\n");
        } else if (status == ROOST_SECURED) {
            board_print("secured\n");
        } else if (status == ROOST_LINKED || status == ROOST_LINK_REFUSED) {
            board_print(status == ROOST_LINKED ? "linked\n" : "link refused\n");
        } else if (status == ROOST_REFUSED) {
            board_report("refused", (int32_t)roost_last_code(node));
        } else if (status < ROOST_OK) {
            board_report("error", status);
        }
        board_wait(wait < PERIOD_MS - elapsed ? wait : PERIOD_MS - elapsed, status == ROOST_LISTENING);
    }
}
