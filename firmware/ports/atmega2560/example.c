/* A thermometer that measures, sends, and sleeps. */
#include "board.h"

static const roost_topic topics[] = {{.path = "/temp", .attributes = "rt=\"temperature\""}};
static const roost_config config = {
    .crypto = &board_crypto,
    .transport = &slip_transport,
    .storage = &board_storage,
    .clock = &board_clock,
    .random = &board_random,
    .topics = topics,
    .topic_count = 1,
};
static uint8_t memory[1024];

int main(void) {
    board_start();
    roost_node *node;
    roost_status status = roost_start(&node, &config, memory, sizeof memory);
    if (status != ROOST_OK) {
        board_report("error", status);
        return 1;
    }
    char identity[ROOST_IDENTITY_TEXT_SIZE];
    board_print("identity ");
    board_print(roost_identity(node, identity));
    board_print("\n");

    for (;;) {
        roost_add_float(node, NULL, "Cel", 21.5F);
        roost_send(node, 0, 0);
        uint32_t wait;
        while ((status = roost_poll(node, &wait)) != ROOST_IDLE) {
            if (status == ROOST_PAIRED) {
                board_print("paired\n");
            }
            board_wait(wait, status == ROOST_LISTENING);
        }
        board_wait(PERIOD_MS, false);
    }
}
