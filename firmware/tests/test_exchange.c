#include "world.h"

static void retransmission_follows_rfc_7252_and_then_starts_over_with_the_same_envelope(void **state) {
    boot_and_pair();
    assert_int_equal(publish(ROOST_CONFIRM), ROOST_LISTENING);
    request first = world.request;
    uint32_t timeout = world.wait_ms;
    assert_in_range(timeout, 2000, 3000);
    for (unsigned i = 1; i <= 4; i++) {
        world.now += world.wait_ms - 1;
        assert_int_equal(poll_node(), ROOST_LISTENING);
        assert_int_equal(world.sent, 1 + i);
        assert_int_equal(wait_and_poll(), ROOST_LISTENING);
        assert_int_equal(world.sent, 2 + i);
        assert_int_equal(world.wait_ms, timeout << i);
        assert_blob(world.request.datagram, first.datagram);
    }
    assert_int_equal(wait_and_poll(), ROOST_UNANSWERED);
    world.located[0] = 0;
    assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    assert_string_equal(world.located, "default");
    assert_int_not_equal(world.request.message_id, first.message_id);
    assert_blob(world.request.envelope, first.envelope);
}

static void an_unanswered_registration_takes_a_new_number(void **state) {
    assert_int_equal(boot(), ROOST_OK);
    poll_node();
    while (wait_and_poll() != ROOST_UNANSWERED) {
        assert_int_equal(world.request.number, 1);
    }
    assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    assert_int_equal(world.request.number, 2);
}

static bool slow_sign(void *context, roost_key key, const uint8_t *message, size_t size, uint8_t *signature) {
    world.now += 15000;
    return roost_sodium.sign(context, key, message, size, signature);
}

static void a_slow_signature_does_not_use_up_the_timeout(void **state) {
    boot_and_pair();
    world.ops.sign = slow_sign;
    publish(ROOST_CONFIRM);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_int_equal(world.sent, 2);
}

static void a_separate_answer_stops_retransmission_and_is_acknowledged(void **state) {
    boot_and_pair();
    publish(ROOST_CONFIRM);
    blob separate = answer(CON, 204, "", hex(""));
    blob empty = hex("6000");
    append(&empty, world.request.datagram.data + 2, 2);
    assert_int_equal(deliver(empty), ROOST_LISTENING);
    world.now += 30000;
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_int_equal(world.sent, 2);
    assert_int_equal(deliver(separate), ROOST_ACCEPTED);
    memcpy(empty.data + 2, separate.data + 2, 2);
    assert_blob(world.request.datagram, empty);
}

static void what_is_not_an_answer_to_this_request_is_ignored(void **state) {
    boot_and_pair();
    publish(ROOST_CONFIRM);
    blob good = answer(ACK, 204, "", hex(""));
    const char *bad_options[] = {"10", "f0", "0f", "d0", "e000", "45 00", "d10a 08"};
    for (size_t i = 0; i < sizeof bad_options / sizeof *bad_options; i++) {
        assert_int_equal(reply(204, bad_options[i]), ROOST_LISTENING);
    }
    for (size_t i = 0; i < good.size; i++) {
        blob other = good;
        other.data[i] ^= 0x40;
        assert_int_equal(deliver(other), ROOST_LISTENING);
        other = good;
        other.size = i;
        assert_int_equal(deliver(other), ROOST_LISTENING);
    }
    assert_int_equal(deliver(hex("70000000")), ROOST_LISTENING);
    assert_int_equal(world.sent, 2);
    assert_int_equal(deliver(hex("40001234")), ROOST_LISTENING);
    assert_blob(world.request.datagram, hex("70001234"));
    assert_int_equal(deliver(good), ROOST_ACCEPTED);
}

static void stray_datagrams_do_not_hold_up_retransmission(void **state) {
    boot_and_pair();
    publish(ROOST_CONFIRM);
    world.now += world.wait_ms;
    world.inbox = hex("00");
    roost_poll(world.node, &world.wait_ms);
    assert_int_equal(world.sent, 3);
}

static void no_datagram_exceeds_the_transports_limit(void **state) {
    for (uint16_t limit = 40; limit < 200; limit++) {
        new_world(&quick_crypto);
        world.transport.max_datagram = limit;
        assert_int_equal(boot(), ROOST_OK);
        poll_node();
        for (; !world.request.whole; reply(231, "")) {
            assert_in_range(world.request.datagram.size, 1, limit);
        }
        assert_in_range(world.request.datagram.size, 1, limit);
        assert_int_equal(accept_registration(), ROOST_PAIRED);
        assert_int_equal(publish(0), limit < 99 ? ROOST_LISTENING : ROOST_SENT);
    }
}

static void an_upload_takes_smaller_blocks_on_request_and_restarts_after_4_08(void **state) {
    world.transport.max_datagram = 90;
    world.memory_size = 2000;
    assert_int_equal(boot(), ROOST_OK);
    poll_node();
    while (!world.request.whole) {
        reply(231, "");
    }
    accept_registration();
    for (int i = 0; i < 100; i++) {
        assert_int_equal(roost_add_boolean(world.node, NULL, true), ROOST_OK);
    }
    assert_int_equal(publish(0), ROOST_LISTENING);
    assert_int_equal(world.request.block, 0x0a);
    assert_int_equal(reply(231, "d10e0a"), ROOST_LISTENING);
    assert_int_equal(world.request.block, 0x1a);
    assert_int_equal(reply(408, ""), ROOST_REFUSED);
    assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    assert_int_equal(world.request.block, 0x0a);
    assert_int_equal(reply(231, "d10e08"), ROOST_LISTENING);
    assert_int_equal(world.request.block, 0x48);
    while (!world.request.whole) {
        reply(231, "");
    }
    assert_int_equal(world.request.block, 0x180);
    assert_int_equal(world.request.number, 2);
    assert_int_equal(reply(204, ""), ROOST_ACCEPTED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(retransmission_follows_rfc_7252_and_then_starts_over_with_the_same_envelope),
        TEST(an_unanswered_registration_takes_a_new_number),
        TEST(a_slow_signature_does_not_use_up_the_timeout),
        TEST(a_separate_answer_stops_retransmission_and_is_acknowledged),
        TEST(what_is_not_an_answer_to_this_request_is_ignored),
        TEST(stray_datagrams_do_not_hold_up_retransmission),
        TEST(no_datagram_exceeds_the_transports_limit),
        TEST(an_upload_takes_smaller_blocks_on_request_and_restarts_after_4_08),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
