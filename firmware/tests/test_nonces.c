/* No key may meet a nonce twice, even if both ends draw the same ephemeral key in every handshake. */
#include "channel/channel.h"
#include "world.h"

static struct {
    size_t count;
    uint8_t pairs[8192][RST_AES_KEY_SIZE + RST_NONCE_SIZE];
} used;
static roost_session_ops honest;

static bool watch_ccm(void *context, bool encrypt, const uint8_t *key, const uint8_t *nonce, const uint8_t *aad,
                      size_t aad_size, uint8_t *data, size_t size) {
    if (encrypt) {
        assert_true(used.count < sizeof used.pairs / sizeof *used.pairs);
        uint8_t *pair = used.pairs[used.count];
        memcpy(pair, key, RST_AES_KEY_SIZE);
        memcpy(pair + RST_AES_KEY_SIZE, nonce, RST_NONCE_SIZE);
        bool repeated = false;
        for (size_t i = 0; i < used.count; i++) {
            repeated |= used.pairs[i][0] == pair[0] && memcmp(used.pairs[i], pair, sizeof *used.pairs) == 0;
        }
        assert_false(repeated);
        used.count++;
    }
    return honest.ccm(context, encrypt, key, nonce, aad, aad_size, data, size);
}

static bool stuck_ephemeral(void *context, const uint8_t *seed, roost_key *key, uint8_t *public_key) {
    const uint8_t stuck[ROOST_SEED_SIZE] = {context == &world.keys ? 1 : 2};
    return honest.ephemeral(context, stuck, key, public_key);
}

static void begin(void) {
    new_channel_world(&quick_p256);
    honest = world.session;
    world.session.ccm = watch_ccm;
    world.session.ephemeral = stuck_ephemeral;
    used.count = 0;
}

static bool pairs_uncut(int boots) {
    if (setjmp(world.power_cut)) {
        return false;
    }
    for (int i = 0; i < boots; i++) {
        boot_and_pair();
    }
    return true;
}

static void a_power_cut_at_any_byte_never_repeats_a_nonce(void **state) {
    for (long offset = 0;; offset++) {
        begin();
        world.tear = (tear)(offset % 3);
        world.bytes_until_cut = offset;
        if (pairs_uncut(3)) {
            assert_int_equal(offset, world.writes * ROOST_SLOT_SIZE + world.erases * BANK);
            assert_true(world.writes >= 6 && world.erases >= 4 && used.count == 6);
            return;
        }
        assert_true(pairs_uncut(2));
    }
}

static void nor_do_power_cuts_in_a_row(void **state) {
    begin();
    for (unsigned i = 0; i < 500; i++) {
        world.bytes_until_cut = (long)(i * 7919 % 1500);
        world.tear = (tear)(i % 3);
        pairs_uncut(1);
    }
    assert_true(used.count > 400);
}

/* Every way in which a request is made again, but for the retransmission, which is the same bytes. */
static void nor_do_blocks_challenges_and_new_attempts(void **state) {
    begin();
    world.transport.max_datagram = 80;
    assert_int_equal(boot(), ROOST_OK);
    const struct {
        unsigned code;
        const char *options;
    } answers[] = {{401, "d1ef07"}, {503, ""}, {408, ""}, {204, ""}, {0, ""}};
    for (unsigned turn = 0; turn < 1500; turn++) {
        roost_status status = roost_poll(world.node, &world.wait_ms);
        if (status == ROOST_IDLE) {
            roost_add_text(world.node, NULL, "long enough to need more than one block of this transport");
            roost_send(world.node, 0, ROOST_CONFIRM);
        } else if (status != ROOST_LISTENING) {
            world.now += world.wait_ms;
        } else if (is_handshake()) {
            assert_int_equal(shake_hands(), ROOST_SECURED);
        } else if (turn % 97 == 0) {
            world.inbox = answer(ACK, 401, "", hex(""));
        } else if (!world.request.whole && turn % 13 != 0) {
            world.inbox = protect(answer(ACK, 231, "", hex("")), "");
        } else {
            size_t pick = turn / 2 % 5;
            world.inbox = protect(answer(ACK, answers[pick].code, answers[pick].options, hex("")), "");
        }
    }
    assert_true(used.count > 500);
}

static void a_context_is_replaced_after_a_million_messages(void **state) {
    begin();
    boot_and_pair();
    rst_channel(world.node)->sent = (UINT32_C(1) << 20) - 1;
    assert_int_equal(publish(0), ROOST_LISTENING);
    assert_int_equal(world.request.partial_iv, 0xfffff);
    assert_int_equal(reply(204, ""), ROOST_ACCEPTED);
    assert_int_equal(publish(0), ROOST_LISTENING);
    assert_int_equal(shake_hands(), ROOST_SECURED);
    poll_node();
    assert_int_equal(accept_registration(), ROOST_PAIRED);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_int_equal(world.request.partial_iv, 1);
}

static void a_request_that_is_tried_without_end_stops_before_its_number_wraps(void **state) {
    begin();
    boot_and_pair();
    publish(0);
    rst_channel(world.node)->sent = UINT32_MAX - 1;
    assert_int_equal(deliver_as_it_is(answer(ACK, 503, "", hex(""))), ROOST_REFUSED);
    assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    assert_int_equal(world.request.partial_iv, UINT32_MAX - 1);
    unsigned sent = world.sent;
    for (int i = 0; i < 20; i++) {
        wait_and_poll();
    }
    assert_int_equal(world.sent, sent);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_power_cut_at_any_byte_never_repeats_a_nonce),
        cmocka_unit_test(nor_do_power_cuts_in_a_row),
        cmocka_unit_test(nor_do_blocks_challenges_and_new_attempts),
        cmocka_unit_test(a_context_is_replaced_after_a_million_messages),
        cmocka_unit_test(a_request_that_is_tried_without_end_stops_before_its_number_wraps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
