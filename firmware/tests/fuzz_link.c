/* For libFuzzer, with inputs as splice.h has them. A splice goes into a datagram, into a frame's payload before it is
 * secured, or into a frame. Whatever arrives, the node must stay in its memory, take a key only from the true fourth
 * flight, and publish again. */
#include "radio.h"
#include "splice.h"

#include <stdlib.h>

enum {
    FLIGHT_2,
    FLIGHT_2_WITH_RSA,
    FLIGHT_4,
    SHORT_ANSWER,
    LONG_ANSWER,
    SITUATIONS
};
enum {
    DATAGRAM,
    PAYLOAD,
    FRAME
};

static void arrange(int situation, size_t chosen_frame) {
    blob datagram;
    bool handshake = situation < SHORT_ANSWER;
    if (handshake) {
        assert_int_equal(boot_with_link(), ROOST_OK);
        assert_int_equal(poll_node(), ROOST_LISTENING);
        datagram = flight_2();
    } else {
        boot_link_and_pair();
        assert_int_equal(publish(ROOST_CONFIRM), ROOST_LISTENING);
        datagram = answer(ACK, 204, "", (blob){.size = situation == LONG_ANSWER ? 250 : 0});
    }
    if (situation == FLIGHT_4) {
        assert_int_equal(deliver_flight(datagram), ROOST_LISTENING);
        datagram = flight_4(&datagram);
    }
    blob spliced = splice(DATAGRAM, datagram);
    bool changed = spliced.size != datagram.size || memcmp(spliced.data, datagram.data, datagram.size) != 0;
    unsigned level = radio.level;
    /* First without security, so that the payloads can be taken out again. */
    radio.level = 0;
    radio.shorter_by = handshake || level == 0 ? 0 : 21;
    transmit(spliced, handshake);
    radio.level = level;
    radio.shorter_by = 0;
    size_t count = radio.queued - radio.taken;
    size_t header = handshake ? 15 : 9;
    radio.queued = radio.taken;
    for (size_t i = 0; i < count; i++) {
        frame *next = &radio.queue[radio.queued % FRAMES_MAX];
        blob bytes = {0};
        append(&bytes, next->data + header, next->size - header);
        transmit_frame(i == chosen_frame % count ? splice(PAYLOAD, bytes) : bytes, handshake);
        if (i == chosen_frame % count) {
            bytes.size = 0;
            append(&bytes, next->data, next->size);
            bytes = splice(FRAME, bytes);
            next->size = bytes.size < ROOST_FRAME_MAX ? bytes.size : ROOST_FRAME_MAX;
            memcpy(next->data, bytes.data, next->size);
        }
    }
    roost_status status = poll_node();
    assert_true(status != ROOST_LINKED || (situation == FLIGHT_4 && !changed));
}

/* Whatever the node is waiting for does not come, so that it starts afresh. */
static void must_publish_again(void) {
    radio.taken = radio.queued;
    roost_add_boolean(world.node, NULL, true);
    roost_send(world.node, 0, ROOST_CONFIRM);
    for (unsigned step = 0; step < 100; step++) {
        unsigned flights = radio.flights_sent;
        unsigned requests = world.sent;
        roost_status status = poll_node();
        if (status == ROOST_ACCEPTED) {
            return;
        }
        if (radio.flights_sent > flights && radio.flight.data[1] == 0x10) {
            assert_int_equal(negotiate(), ROOST_LINKED);
        } else if (world.sent > requests && world.request.datagram.data[1] != 0) {
            world.inbox = answer(ACK, 204, "", hex(""));
        } else {
            world.now += world.wait_ms;
        }
    }
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    data = take_input(data, size);
    int situation = (data[0] & 7) % SITUATIONS;
    /* RSA is slow, and its flight differs only in length. */
    bool rsa = situation == FLIGHT_2_WITH_RSA && data[0] >> 3 == 0;
    new_radio_world(data[1] & 4 ? &quick_crypto : &quick_p256);
    radio.config.aes = &hardware_aes;
    radio.config.storage = NULL;
    radio.config.exchanges = rsa ? ROOST_EXCHANGE_RSA : ROOST_EXCHANGE_ECDH;
    radio.config.minimum = radio.config.maximum = 1 << (data[0] >> 3 & 7);
    arrange(situation, data[1] >> 3);
    must_publish_again();
    return 0;
}
