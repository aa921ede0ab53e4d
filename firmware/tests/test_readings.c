#include "world.h"

#include <math.h>
#include <stdio.h>

static blob send_pack(void) {
    assert_int_equal(roost_send(world.node, 0, ROOST_CONFIRM), ROOST_OK);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_int_equal(reply(204, ""), ROOST_ACCEPTED);
    return world.request.payload;
}

static void the_smallest_reading_is_99_bytes_and_matches_the_manual(void **state) {
    world.fixed_key = hex("5252525252525252525252525252525252525252525252525252525252525252");
    boot_and_pair();
    while (world.request.number < 258) {
        if (publish(0) == ROOST_LISTENING) {
            assert_int_equal(reply(204, ""), ROOST_ACCEPTED);
        }
    }
    assert_int_equal(world.request.datagram.size, 99);
    assert_blob(world.request.envelope,
                hex("8443a10127a10641024981a200617402f94d605840d4111a8ee43437c358dac83584fc94201e638e2071623f48a524c1"
                    "53ea1ac4577854040adf4f0f5c81878364e18d30bfa79b2dbe7917f520ad113a428f0f660b"));
}

static void every_kind_of_value_shares_one_signature(void **state) {
    boot_and_pair();
    assert_int_equal(roost_add_float(world.node, "t", "Cel", 0.1F), ROOST_OK);
    assert_int_equal(roost_add_integer(world.node, NULL, NULL, INT64_MIN), ROOST_OK);
    assert_int_equal(roost_add_decimal(world.node, NULL, "V", 3301, -3), ROOST_OK);
    assert_int_equal(roost_add_boolean(world.node, "b", true), ROOST_OK);
    assert_int_equal(roost_add_text(world.node, "s", "\"x\""), ROOST_OK);
    assert_blob(send_pack(), hex("85 a3006174016343656c02fa3dcccccd a1023b7fffffffffffffff a201615602c48222190ce5"
                                 "a200616204f5 a20061730363227822"));
}

static void a_float_is_a_half_only_if_that_is_exact(void **state) {
    const struct {
        float value;
        const char *pack;
    } cases[] = {{0.0F, "81a102f90000"},         {-0.0F, "81a102f98000"},        {-2.0F, "81a102f9c000"},
                 {65504.0F, "81a102f97bff"},     {65536.0F, "81a102fa47800000"}, {0x1p-14F, "81a102f90400"},
                 {0x1p-15F, "81a102fa38000000"}, {2049.0F, "81a102fa45001000"},  {0x1p-140F, "81a102fa00000200"}};
    boot_and_pair();
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        assert_int_equal(roost_add_float(world.node, NULL, NULL, cases[i].value), ROOST_OK);
        assert_blob(send_pack(), hex(cases[i].pack));
    }
}

static void a_refused_call_leaves_the_pack_as_it_was(void **state) {
    char long_text[600] = {0};
    memset(long_text, 'x', sizeof long_text - 1);
    boot_and_pair();
    assert_int_equal(roost_send(world.node, 0, 0), ROOST_ERROR_ARGUMENT);
    assert_int_equal(roost_add_integer(world.node, NULL, NULL, 0), ROOST_OK);
    assert_int_equal(roost_add_float(world.node, NULL, NULL, NAN), ROOST_ERROR_ARGUMENT);
    assert_int_equal(roost_add_float(world.node, NULL, NULL, -INFINITY), ROOST_ERROR_ARGUMENT);
    assert_int_equal(roost_add_text(world.node, NULL, NULL), ROOST_ERROR_ARGUMENT);
    assert_int_equal(roost_add_text(world.node, NULL, long_text), ROOST_ERROR_FULL);
    assert_int_equal(roost_send(world.node, 1, 0), ROOST_ERROR_ARGUMENT);
    assert_int_equal(roost_send(world.node, 0, 2), ROOST_ERROR_ARGUMENT);
    assert_blob(send_pack(), hex("81a10200"));
}

static void a_pack_stops_at_the_gateways_thousand_records(void **state) {
    world.memory_size = 100000;
    assert_int_equal(boot(), ROOST_OK);
    for (int i = 0; i < 1000; i++) {
        assert_int_equal(roost_add_boolean(world.node, NULL, true), ROOST_OK);
    }
    assert_int_equal(roost_add_boolean(world.node, NULL, true), ROOST_ERROR_FULL);
}

static void records_keep_the_time_at_which_they_were_added(void **state) {
    boot_and_pair();
    roost_add_integer(world.node, NULL, NULL, 1);
    world.now += 60000;
    roost_add_integer(world.node, NULL, NULL, 2);
    world.now += 30000;
    assert_blob(send_pack(), hex("82 a2 223859 0201 a2 06183c 0202"));
}

static void timestamps_reach_back_to_before_the_clock_was_set_and_it_is_set_daily(void **state) {
    world.config.timestamps = true;
    assert_int_equal(boot(), ROOST_OK);
    roost_add_integer(world.node, NULL, NULL, 1);
    world.now += 10000;
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_int_equal(accept_registration(), ROOST_PAIRED);
    assert_blob(send_pack(), hex("81 a2 221a6b2e22b2 0201"));
    world.now += 86400000;
    assert_int_equal(publish(0), ROOST_LISTENING);
    assert_int_equal(accept_registration(), ROOST_PAIRED);
    assert_int_equal(poll_node(), ROOST_SENT);
}

static void packs_wait_in_order_behind_a_confirmable_one(void **state) {
    char paths[12][4];
    roost_topic topics[12];
    for (int i = 0; i < 12; i++) {
        (void)snprintf(paths[i], sizeof paths[i], "/%c", 'a' + i);
        topics[i] = (roost_topic){paths[i], NULL};
    }
    world.config.topics = topics;
    world.config.topic_count = 12;
    boot_and_pair();
    assert_int_equal(publish(ROOST_CONFIRM), ROOST_LISTENING);
    roost_add_integer(world.node, NULL, NULL, 1);
    roost_send(world.node, 11, 0);
    roost_add_integer(world.node, NULL, NULL, 2);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_int_equal(world.request.number, 2);
    assert_int_equal(reply(201, ""), ROOST_ACCEPTED);
    assert_int_equal(poll_node(), ROOST_SENT);
    assert_string_equal(world.request.route, "/s/a7Kp/11");
    assert_blob(world.request.payload, hex("81a10201"));
    assert_int_equal(poll_node(), ROOST_IDLE);
    assert_blob(send_pack(), hex("81a10202"));
}

static void every_nth_message_is_confirmable(void **state) {
    world.config.confirm_every = 128;
    boot_and_pair();
    for (int i = 1; i <= 400; i++) {
        assert_int_equal(publish(0), i % 128 ? ROOST_SENT : ROOST_LISTENING);
        assert_int_equal(world.request.type, i % 128 ? NON : CON);
        assert_int_equal(world.request.partial_iv_size, 1);
        if (world.request.type == CON) {
            assert_int_equal(reply(204, ""), ROOST_ACCEPTED);
        }
    }
}

static void a_malformed_reading_is_dropped_and_does_not_count_as_acknowledged(void **state) {
    boot_and_pair();
    for (int i = 1; i <= 260; i++) {
        assert_int_equal(publish(ROOST_CONFIRM), ROOST_LISTENING);
        assert_int_equal(world.request.partial_iv_size, i <= 255 ? 1 : 2);
        assert_int_equal(reply(400, ""), ROOST_DROPPED);
    }
    assert_int_equal(poll_node(), ROOST_IDLE);
}

static void a_stale_reading_is_dropped_and_the_clock_set_again(void **state) {
    boot_and_pair();
    publish(ROOST_CONFIRM);
    assert_int_equal(deliver(answer(ACK, 401, "", text("stale: too old"))), ROOST_DROPPED);
    assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    assert_int_equal(accept_registration(), ROOST_PAIRED);
    assert_int_equal(poll_node(), ROOST_IDLE);
}

static void a_reset_or_refusal_leads_to_a_registration_and_a_new_signature_ever_later(void **state) {
    const unsigned codes[] = {0, 401, 403, 404};
    boot_and_pair();
    publish(ROOST_CONFIRM);
    for (unsigned i = 0; i < 4; i++) {
        assert_int_equal(codes[i] ? reply(codes[i], "") : reset(), ROOST_REFUSED);
        assert_int_equal(roost_last_code(world.node), codes[i]);
        assert_int_equal(poll_node(), ROOST_PAUSED);
        assert_in_range(world.wait_ms, 1000 << i, 1500 << i);
        assert_int_equal(wait_and_poll(), ROOST_LISTENING);
        assert_int_equal(accept_registration(), ROOST_PAIRED);
        assert_int_equal(poll_node(), ROOST_LISTENING);
        assert_int_equal(world.request.number, 4 + 2 * i);
    }
    assert_int_equal(reply(204, ""), ROOST_ACCEPTED);
    assert_int_equal(poll_node(), ROOST_IDLE);
}

static void an_overloaded_gateway_gets_the_same_bytes_after_its_max_age(void **state) {
    boot_and_pair();
    publish(ROOST_CONFIRM);
    blob first = world.request.envelope;
    const char *options[] = {"d101c8", "", "d401ffffffff"};
    const uint32_t waits[] = {200000, 60000, 86400000};
    for (int i = 0; i < 3; i++) {
        assert_int_equal(reply(503, options[i]), ROOST_REFUSED);
        assert_int_equal(poll_node(), ROOST_PAUSED);
        assert_in_range(world.wait_ms, waits[i], waits[i] / 2 * 3);
        assert_int_equal(wait_and_poll(), ROOST_LISTENING);
        assert_blob(world.request.envelope, first);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_smallest_reading_is_99_bytes_and_matches_the_manual),
        TEST(every_kind_of_value_shares_one_signature),
        TEST(a_float_is_a_half_only_if_that_is_exact),
        TEST(a_refused_call_leaves_the_pack_as_it_was),
        TEST(a_pack_stops_at_the_gateways_thousand_records),
        TEST(records_keep_the_time_at_which_they_were_added),
        TEST(timestamps_reach_back_to_before_the_clock_was_set_and_it_is_set_daily),
        TEST(packs_wait_in_order_behind_a_confirmable_one),
        TEST(every_nth_message_is_confirmable),
        TEST(a_malformed_reading_is_dropped_and_does_not_count_as_acknowledged),
        TEST(a_stale_reading_is_dropped_and_the_clock_set_again),
        TEST(a_reset_or_refusal_leads_to_a_registration_and_a_new_signature_ever_later),
        TEST(an_overloaded_gateway_gets_the_same_bytes_after_its_max_age),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
