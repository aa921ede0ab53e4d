#include "world.h"

#include <stdio.h>

static void start_registering(void) {
    assert_int_equal(boot(), ROOST_OK);
    assert_int_equal(poll_node(), ROOST_LISTENING);
}

static void the_answer_sets_the_clock_which_then_runs_on(void **state) {
    start_registering();
    assert_int_equal(roost_time(world.node), 0);
    assert_int_equal(accept_registration(), ROOST_PAIRED);
    assert_int_equal(roost_time(world.node), GATEWAY_TIME);
    for (int i = 0; i < 10; i++) {
        assert_int_equal(poll_node(), ROOST_IDLE);
        world.now += world.wait_ms;
    }
    assert_int_equal(roost_time(world.node), GATEWAY_TIME + 10 * (uint64_t)world.wait_ms / 1000);
}

static void the_first_gateway_stays_pinned_through_a_reboot(void **state) {
    boot_and_pair();
    use_gateway_key(3);
    start_registering();
    assert_int_equal(accept_registration(), ROOST_UNVERIFIED);
    assert_int_equal(roost_time(world.node), 0);
    use_gateway_key(2);
    boot_and_pair();
}

static void a_given_identity_outranks_the_first_seen(void **state) {
    boot_and_pair();
    uint8_t given[ROOST_IDENTITY_SIZE];
    use_gateway_key(3);
    memcpy(given, world.gateway_identity, sizeof given);
    world.config.gateway_identity = given;
    boot_and_pair();
    use_gateway_key(2);
    start_registering();
    assert_int_equal(accept_registration(), ROOST_UNVERIFIED);
}

static void an_answer_with_any_bit_changed_pairs_nothing(void **state) {
    new_world(&quick_crypto);
    for (size_t bit = 0;; bit++) {
        start_registering();
        blob envelope = sign_pairing(pairing_payload(), world.request.number);
        if (bit == 8 * envelope.size) {
            break;
        }
        envelope.data[bit / 8] ^= 1 << bit % 8;
        assert_int_equal(deliver(pairing_answer(envelope)), ROOST_UNVERIFIED);
    }
    use_gateway_key(3);
    assert_int_equal(accept_registration(), ROOST_PAIRED);
}

static void an_answer_for_another_number_or_handle_is_not_believed(void **state) {
    start_registering();
    assert_int_equal(deliver(pairing_answer(sign_pairing(pairing_payload(), 2))), ROOST_UNVERIFIED);
    start_registering();
    blob envelope = sign_pairing(pairing_payload(), world.request.number);
    world.handle = "b";
    assert_int_equal(deliver(pairing_answer(envelope)), ROOST_UNVERIFIED);
}

static void unknown_keys_in_the_answer_are_ignored(void **state) {
    start_registering();
    blob known = pairing_payload();
    blob payload = hex("a5 6178 82a10102c101 1863 01 21 f6");
    append(&payload, known.data + 1, known.size - 1);
    assert_int_equal(deliver(pairing_answer(sign_pairing(payload, 1))), ROOST_PAIRED);
    assert_int_equal(roost_time(world.node), GATEWAY_TIME);
}

static void an_unverified_node_publishes_on_the_long_path_and_tries_to_pair_again(void **state) {
    start_registering();
    assert_int_equal(reply(201, ""), ROOST_UNVERIFIED);
    char path[64];
    (void)snprintf(path, sizeof path, "/ps/data/%s/temp", own_identity());
    while (world.request.number < 128) {
        roost_status status = publish(0);
        assert_string_equal(world.request.route, path);
        assert_int_equal(world.request.no_response, status == ROOST_SENT);
        if (status != ROOST_SENT) {
            assert_int_equal(reply(204, MAX_AGE_0), ROOST_ACCEPTED);
        }
    }
    assert_int_equal(publish(0), ROOST_LISTENING);
    assert_int_equal(accept_registration(), ROOST_PAIRED);
}

static void a_node_that_is_not_authorized_backs_off_with_new_numbers(void **state) {
    world.config.max_backoff_s = 60;
    start_registering();
    for (unsigned attempt = 1; attempt < 40; attempt++) {
        assert_int_equal(world.request.number, attempt);
        assert_int_equal(reply(403, ""), ROOST_REFUSED);
        assert_int_equal(roost_last_code(world.node), 403);
        assert_int_equal(poll_node(), ROOST_PAUSED);
        uint32_t least = attempt < 7 ? 500U << attempt : 39000;
        assert_in_range(world.wait_ms, least, attempt < 7 ? least * 3 / 2 : 60000);
        assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    }
    assert_int_equal(accept_registration(), ROOST_PAIRED);
}

static void a_challenge_is_met_at_once_but_not_twice_in_a_row(void **state) {
    world.config.query = "lt=60&et=a/b?c";
    start_registering();
    assert_int_equal(reply(401, "d4ef fbff0010"), ROOST_LISTENING);
    assert_string_equal(world.request.route, "/rd?lt=60&et=a/b?c&roost-echo=-_8AEA");
    assert_int_equal(world.request.number, 2);
    assert_int_equal(reply(401, "d1ef 01"), ROOST_REFUSED);
    assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    assert_string_equal(world.request.route, "/rd?lt=60&et=a/b?c");
    assert_int_equal(reply(401, "d2ef 6869"), ROOST_LISTENING);
    assert_string_equal(world.request.route, "/rd?lt=60&et=a/b?c&roost-echo=aGk");
    assert_int_equal(accept_registration(), ROOST_PAIRED);
}

static void a_kit_member_names_the_others_but_not_itself(void **state) {
    world.fixed_key = hex("5252525252525252525252525252525252525252525252525252525252525252");
    blob kit = hex("a10101 a3010120062158202012cb90ca60e8e5d8daf66e2272d2233e0486d557e8c66141ed8920177d7eb7 a10102");
    world.config.kit = kit.data;
    world.config.kit_size = kit.size;
    world.config.topic_count = 2;
    start_registering();
    assert_blob(world.request.payload,
                text("</temp>;rt=\"temperature\";pk=\"owEBIAYhWCAgEsuQymDo5dja9m4ictIjPgSG1VfoxmFB7YkgF31-tw\";"
                     "kit=\"oQEB oQEC\",</door/open>"));
}

static void a_gateway_that_cannot_be_located_is_looked_up_again(void **state) {
    world.nothing_resolves = true;
    assert_int_equal(boot(), ROOST_OK);
    assert_int_equal(poll_node(), ROOST_ERROR_ADDRESS);
    assert_int_equal(world.sent, 0);
    world.nothing_resolves = false;
    assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    assert_string_equal(world.located, "default");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_answer_sets_the_clock_which_then_runs_on),
        TEST(the_first_gateway_stays_pinned_through_a_reboot),
        TEST(a_given_identity_outranks_the_first_seen),
        TEST(an_answer_with_any_bit_changed_pairs_nothing),
        TEST(an_answer_for_another_number_or_handle_is_not_believed),
        TEST(unknown_keys_in_the_answer_are_ignored),
        TEST(an_unverified_node_publishes_on_the_long_path_and_tries_to_pair_again),
        TEST(a_node_that_is_not_authorized_backs_off_with_new_numbers),
        TEST(a_challenge_is_met_at_once_but_not_twice_in_a_row),
        TEST(a_kit_member_names_the_others_but_not_itself),
        TEST(a_gateway_that_cannot_be_located_is_looked_up_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
