#include "world.h"

#include <math.h>
#include <stdio.h>

#define NEW_GATEWAY "05 50 00112233445566778899aabbccddeeff"
#define TO_NEW_HOST "06 68 636f61703a2f2f6e"

static void ask(void) {
    roost_ask(world.node);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_string_equal(world.request.route, "/s/a7Kp/c");
}

static void pair_and_ask(void) {
    boot_and_pair();
    ask();
}

static void the_manuals_worked_bytes_are_sent_and_taken(void **state) {
    world.fixed_key = hex("0101010101010101010101010101010101010101010101010101010101010101");
    boot_and_pair();
    for (int i = 0; i < 4; i++) {
        publish(0);
    }
    publish(ROOST_CONFIRM);
    assert_int_equal(reply(204, MAX_AGE_0), ROOST_ACCEPTED);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_blob(world.request.envelope,
                hex("8443a10127a106410741a058409799418c2fb2f4c0161f258a5f0ca1ee990f7b93dfcb5b7feccd57c02d0af34dbf4988"
                    "b4e59ab905414ec4317376e5e9654b9170af4676d6d087706255944a04"));
    blob valve = hex("d28443a10127a1064601a2ac36c4005819a50107021a6b2e22bc031a6b2e3090046576616c7665051828584060358114"
                     "82e044cf3ec553607fb68c06b3ccf8eecf51d99473f7652aa7ae4d21cd235aa0d55a5626c36a36a33639d95986a9e87f"
                     "e67160fb2f465d075674c004");
    assert_int_equal(deliver(command_answer(valve)), ROOST_COMMAND);
    const roost_command *command = roost_current_command(world.node);
    assert_int_equal(command->id, 1798185600000);
    assert_string_equal(command->name, "valve");
    assert_int_equal(command->type, ROOST_VALUE_INTEGER);
    assert_int_equal(command->integer, 40);
    assert_int_equal(roost_finish_command(world.node, true, NULL), ROOST_OK);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_blob(world.request.envelope,
                hex("8443a10127a10641084da2011b000001a2ac36c40002005840d0c57f53adf0c655c97083766fc9d9b711bbf6129ac3e8"
                    "96fe77c5c91c62747bb0ca92ad67854e80508346917559abdbc66034555d9ff9ef0291623be38e5101"));
    blob handover =
        hex("d28443a10127a1064601a2ac36c401584aa60108021a6b2e22bc031a6b2e3090046e726f6f73742d68616e646f766572"
            "055000112233445566778899aabbccddeeff0677636f61703a2f2f6e65772e6578616d706c653a353638335840a9329e"
            "828fdc36f945a7fdc279e379eff2076fe9b6f13e64cae36f3882f9c3870754abddb9fb5a48b9e0082901e3a89a151072"
            "31f9644eef3bc26f010ce1e302");
    assert_int_equal(deliver(command_answer(handover)), ROOST_HANDED_OVER);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_string_equal(world.located, "default");
    assert_int_equal(reply(204, ""), ROOST_LISTENING);
    assert_string_equal(world.located, "coap://new.example:5683");
    assert_int_equal(accept_registration(), ROOST_UNVERIFIED);
}

static roost_command take_value(const char *value) {
    static uint64_t id;
    assert_int_equal(give_command(++id, "v", *value ? 1 : 0, value), ROOST_COMMAND);
    roost_command command = *roost_current_command(world.node);
    assert_string_equal(command.name, "v");
    if (command.type == ROOST_VALUE_TEXT) {
        assert_memory_equal(command.text, "a\0b", 4);
    }
    roost_finish_command(world.node, false, NULL);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    return command;
}

static void every_kind_of_value_arrives(void **state) {
    pair_and_ask();
    assert_int_equal(take_value("").type, ROOST_VALUE_NONE);
    assert_int_equal(take_value("05f4").type, ROOST_VALUE_BOOLEAN);
    assert_int_equal(take_value("05f4").integer, 0);
    assert_int_equal(take_value("05f5").integer, 1);
    assert_int_equal(take_value("053b001ffffffffffffe").integer, -9007199254740991);
    assert_int_equal(take_value("0563610062").text_size, 3);
    assert_true(take_value("05fb3fb999999999999a").number == 0.1);
    assert_true(take_value("05fabdcccccd").number == -0.1F);
    assert_true(take_value("05fa00000001").number == 0x1p-149);
    assert_true(take_value("05fb0000000000000000").number == 0);
    for (unsigned half = 0; half < 0x7c00; half += half < 0x410 ? 13 : 211) {
        char value[16];
        (void)snprintf(value, sizeof value, "05f9%04x", half | 0x8000);
        double expected = half < 0x400 ? ldexp(half, -24) : ldexp(half % 0x400 + 0x400, (int)(half / 0x400) - 25);
        assert_true(take_value(value).number == -expected);
    }
}

static void a_command_that_cannot_be_used_fails_without_reaching_the_application(void **state) {
    const char *values[] = {"05f97c00", "05fa7fc00000", "05f6", "054100", "0580", "051bffffffffffffffff"};
    uint64_t id = 0;
    pair_and_ask();
    for (size_t i = 0; i < sizeof values / sizeof *values; i++) {
        assert_int_equal(give_command(++id, "v", 1, values[i]), ROOST_LISTENING);
    }
    assert_int_equal(give_command(++id, "roost-later", 0, ""), ROOST_LISTENING);
    world.config.commands = false;
    assert_int_equal(give_command(++id, "v", 0, ""), ROOST_LISTENING);
    assert_blob(world.request.payload, hex("a2 0108 0201"));
    assert_int_equal(reply(204, ""), ROOST_IDLE);
}

static void a_forged_replayed_or_misdirected_command_ends_the_asking(void **state) {
    pair_and_ask();
    blob for_earlier_request = command_payload("v", 0, "");
    assert_int_equal(give_command(5, "v", 0, ""), ROOST_COMMAND);
    roost_finish_command(world.node, true, NULL);
    ask();
    assert_int_equal(give_command(5, "v", 0, ""), ROOST_UNVERIFIED);
    assert_int_equal(poll_node(), ROOST_IDLE);
    ask();
    assert_int_equal(deliver(command_answer(sign_command(6, for_earlier_request))), ROOST_UNVERIFIED);
    ask();
    assert_int_equal(give_command(UINT64_C(1) << 53, "v", 0, ""), ROOST_UNVERIFIED);
    ask();
    use_gateway_key(3);
    assert_int_equal(give_command(6, "v", 0, ""), ROOST_UNVERIFIED);
    ask();
    assert_blob(world.request.payload, hex("a2 0105 0200"));
}

static void expiry_counts_from_when_the_request_was_first_sent(void **state) {
    pair_and_ask();
    world.now += 3599000;
    assert_int_equal(give_command(1, "v", 0, ""), ROOST_COMMAND);
    roost_finish_command(world.node, true, NULL);
    ask();
    assert_int_equal(reply(503, ""), ROOST_REFUSED);
    world.now += 3600000;
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_int_equal(give_command(2, "v", 0, ""), ROOST_LISTENING);
    assert_blob(world.request.payload, hex("a2 0102 0202"));
}

static void a_power_cut_while_acting_is_reported_as_a_failure(void **state) {
    pair_and_ask();
    assert_int_equal(give_command(9, "v", 0, ""), ROOST_COMMAND);
    pair_and_ask();
    assert_blob(world.request.payload, hex("a2 0109 0201"));
    assert_int_equal(give_command(9, "v", 0, ""), ROOST_UNVERIFIED);
}

static void a_command_that_cannot_be_stored_is_not_carried_out(void **state) {
    pair_and_ask();
    world.writes_vanish = true;
    assert_int_equal(give_command(9, "v", 0, ""), ROOST_ERROR_STORAGE);
    assert_null(roost_current_command(world.node));
}

static void readings_wait_while_acting_and_the_result_goes_into_the_receipt(void **state) {
    pair_and_ask();
    assert_int_equal(roost_finish_command(world.node, true, NULL), ROOST_ERROR_ARGUMENT);
    assert_int_equal(give_command(9, "v", 1, "07 a1 0102"), ROOST_COMMAND);
    assert_int_equal(publish(0), ROOST_ACTING);
    assert_string_equal(roost_current_command(world.node)->name, "v");
    assert_int_equal(roost_finish_command(world.node, false, "\xff"), ROOST_OK);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_blob(world.request.payload, hex("a3 0109 0201 0361ff"));
    assert_int_equal(reply(400, ""), ROOST_REFUSED);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_blob(world.request.payload, hex("a2 0109 0201"));
    assert_int_equal(reply(204, ""), ROOST_SENT);
}

static void a_handover_outranks_the_given_identity_and_keeps_the_command_number(void **state) {
    uint8_t given[ROOST_IDENTITY_SIZE];
    memcpy(given, world.gateway_identity, sizeof given);
    world.config.gateway_identity = given;
    pair_and_ask();
    use_gateway_key(3);
    blob payload = command_payload("roost-handover", 2, "05");
    append_string(&payload, 2, world.gateway_identity, ROOST_IDENTITY_SIZE);
    char address[129] = {0};
    memset(address, 'a', 128);
    append_hex(&payload, "06");
    append_string(&payload, 3, address, 128);
    use_gateway_key(2);
    assert_int_equal(deliver(command_answer(sign_command(7, payload))), ROOST_HANDED_OVER);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_blob(world.request.payload, hex("a2 0107 0200"));
    assert_int_equal(give_command(8, "v", 0, ""), ROOST_LISTENING);
    assert_int_equal(accept_registration(), ROOST_UNVERIFIED);

    use_gateway_key(3);
    world.located[0] = 0;
    pair_and_ask();
    assert_string_equal(world.located, address);
    assert_blob(world.request.payload, hex("a2 0107 0200"));
}

static void a_silent_old_gateway_does_not_hold_up_a_handover(void **state) {
    pair_and_ask();
    assert_int_equal(give_command(1, "roost-handover", 2, NEW_GATEWAY TO_NEW_HOST), ROOST_HANDED_OVER);
    poll_node();
    for (int i = 0; i < 5; i++) {
        assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    }
    assert_string_equal(world.request.route, "/rd");
    assert_string_equal(world.located, "coap://n");
}

static void a_handover_that_cannot_be_followed_fails_and_changes_nothing(void **state) {
    pair_and_ask();
    assert_int_equal(give_command(1, "roost-handover", 1, "05 41 00"), ROOST_LISTENING);
    assert_int_equal(give_command(2, "roost-handover", 2, NEW_GATEWAY "06 67 6e6f7768657265"), ROOST_LISTENING);
    world.transport.locate = NULL;
    assert_int_equal(give_command(3, "roost-handover", 2, NEW_GATEWAY TO_NEW_HOST), ROOST_LISTENING);
    assert_blob(world.request.payload, hex("a2 0103 0201"));
    boot_and_pair();
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_manuals_worked_bytes_are_sent_and_taken),
        TEST(every_kind_of_value_arrives),
        TEST(a_command_that_cannot_be_used_fails_without_reaching_the_application),
        TEST(a_forged_replayed_or_misdirected_command_ends_the_asking),
        TEST(expiry_counts_from_when_the_request_was_first_sent),
        TEST(a_power_cut_while_acting_is_reported_as_a_failure),
        TEST(a_command_that_cannot_be_stored_is_not_carried_out),
        TEST(readings_wait_while_acting_and_the_result_goes_into_the_receipt),
        TEST(a_handover_outranks_the_given_identity_and_keeps_the_command_number),
        TEST(a_silent_old_gateway_does_not_hold_up_a_handover),
        TEST(a_handover_that_cannot_be_followed_fails_and_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
