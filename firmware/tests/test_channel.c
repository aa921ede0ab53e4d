#include "channel/channel.h"
#include "world.h"

#define ECHO_OPTION "ddef01 0102030405060708090a0b0c0d0e"
#define ECHO_VALUE "0102030405060708090a0b0c0d0e"
#define SMALLEST_PACK "81 a2 006174 02f94d60"

static int channel_world(void **state) {
    new_channel_world(&quick_p256);
    return 0;
}

static void begin_handshake(void) {
    assert_int_equal(boot(), ROOST_OK);
    assert_int_equal(poll_node(), ROOST_LISTENING);
}

static void assert_starts_over(void) {
    assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    assert_true(is_handshake() && world.request.envelope.data[0] == 0xf5);
}

static void pair_and_publish_once(void) {
    boot_and_pair();
    assert_int_equal(publish(0), ROOST_LISTENING);
    assert_int_equal(reply(204, ""), ROOST_ACCEPTED);
}

static void each_library_publishes_bare_readings_and_takes_signed_commands(void **state) {
    const roost_crypto_ops *libraries[] = {&roost_bearssl, &roost_psa};
    for (size_t i = 0; i < 2; i++) {
        new_channel_world(libraries[i]);
        pair_and_publish_once();
        assert_int_equal(roost_time(world.node), GATEWAY_TIME);
        assert_int_equal(publish(0), ROOST_SENT);
        assert_blob(world.request.envelope, hex(SMALLEST_PACK));
        assert_int_equal(world.last_datagram.size, 40);
        roost_ask(world.node);
        assert_int_equal(poll_node(), ROOST_LISTENING);
        assert_true(world.request.is_signed && world.request.number == 3);
        assert_int_equal(give_command(1, "v", 0, ""), ROOST_COMMAND);
    }
}

static void with_psa_no_private_key_can_be_read_and_none_is_left_over(void **state) {
    uint8_t exported[64];
    size_t size;
    new_channel_world(&roost_psa);
    world.keys.psa.id = 8;
    begin_handshake();
    psa_key_id_t ephemeral = world.keys.psa.ephemeral;
    assert_int_equal(psa_export_key(ephemeral, exported, sizeof exported, &size), PSA_ERROR_NOT_PERMITTED);
    assert_int_equal(psa_export_key(8, exported, sizeof exported, &size), PSA_ERROR_NOT_PERMITTED);
    assert_int_equal(shake_hands(), ROOST_SECURED);
    assert_int_equal(psa_export_key(ephemeral, exported, sizeof exported, &size), PSA_ERROR_INVALID_HANDLE);
    assert_memory_equal(&rst_channel(world.node)->handshake, &(rst_handshake){0}, sizeof(rst_handshake));
    assert_int_equal(psa_destroy_key(8), PSA_SUCCESS);
}

static void a_psa_key_that_may_not_agree_is_an_error(void **state) {
    new_channel_world(&roost_psa);
    world.keys.psa.permit = NULL;
    begin_handshake();
    assert_int_equal(shake_hands(), ROOST_ERROR_CRYPTO);
}

static void what_the_channel_cannot_use_is_refused_at_the_start(void **state) {
    world.memory_size = 1200;
    assert_int_equal(boot(), ROOST_ERROR_MEMORY);
    world.config.random = NULL;
    assert_int_equal(boot(), ROOST_ERROR_RANDOM);
    world.config.other_size = 1;
    assert_int_equal(boot(), ROOST_ERROR_ARGUMENT);
    new_channel_world(&quick_p256);
    world.crypto.session = NULL;
    assert_int_equal(boot(), ROOST_ERROR_ARGUMENT);
    new_channel_world(&quick_crypto);
    assert_int_equal(boot(), ROOST_ERROR_ARGUMENT);
    assert_int_equal(world.writes, 0);
}

static void the_least_memory_that_starts_carries_the_longest_command(void **state) {
    for (world.memory_size = 1200; boot() == ROOST_ERROR_MEMORY;) {
        world.memory_size++;
    }
    boot_and_pair();
    roost_ask(world.node);
    poll_node();
    blob payload = command_payload("a name of thirty-two characters.", 1, "05 7880");
    memset(payload.data + payload.size, 'x', 128);
    payload.size += 128;
    blob datagram = protect(command_answer(sign_command(UINT64_C(1) << 52, payload)), "05 0102030405");
    assert_in_range(datagram.size, 1, RST_ANSWER_ROOM);
    assert_int_equal(deliver_as_it_is(datagram), ROOST_COMMAND);
}

static void another_gateway_never_learns_who_the_node_is(void **state) {
    boot_and_pair();
    use_gateway_key(3);
    begin_handshake();
    assert_int_equal(answer_handshake(next_message()), ROOST_UNVERIFIED);
    assert_starts_over();

    new_channel_world(&quick_p256);
    world.config.gateway_identity = (const uint8_t *)"some other party";
    begin_handshake();
    assert_int_equal(answer_handshake(next_message()), ROOST_UNVERIFIED);
    assert_starts_over();
}

static void a_gateway_is_pinned_only_once_it_has_admitted_the_node(void **state) {
    begin_handshake();
    assert_int_equal(answer_handshake(next_message()), ROOST_LISTENING);
    assert_int_equal(deliver(answer(ACK, 400, "c140", hex("01 626e6f"))), ROOST_REFUSED);
    assert_int_equal(roost_last_code(world.node), 400);
    use_gateway_key(3);
    assert_starts_over();
    assert_int_equal(shake_hands(), ROOST_SECURED);
    use_gateway_key(2);
    begin_handshake();
    assert_int_equal(shake_hands(), ROOST_UNVERIFIED);
}

static void any_changed_byte_fails_the_handshake(void **state) {
    for (int flights = 1; flights <= 2; flights++) {
        for (size_t i = 0, size = 1; i < size; i++) {
            new_channel_world(&quick_p256);
            begin_handshake();
            if (flights == 2) {
                answer_handshake(next_message());
            }
            blob message = next_message();
            size = message.size;
            message.data[i] ^= 4;
            assert_int_equal(answer_handshake(message), ROOST_UNVERIFIED);
            assert_starts_over();
        }
    }
}

static roost_status try_message_2(const char *connection, const char *ead) {
    new_channel_world(&quick_p256);
    begin_handshake();
    return answer_handshake(message_2(plaintext_2(connection, gateway_credential(), ead)));
}

static void identifiers_and_ead_follow_rfc_9528(void **state) {
    const char *usable[] = {"40", "27", "4118", "47 01020304050607"};
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(try_message_2(usable[i], "00 4100 1820"), ROOST_LISTENING);
        assert_int_equal(answer_handshake(message_4(hex("05 4100"))), ROOST_SECURED);
        poll_node();
        assert_int_equal(accept_registration(), ROOST_PAIRED);
    }
    assert_int_equal(try_message_2("01", ""), ROOST_UNVERIFIED); /* the node's own */
    assert_int_equal(try_message_2("48 0102030405060708", ""), ROOST_UNVERIFIED);
    assert_int_equal(try_message_2("27", "24"), ROOST_UNVERIFIED);
    assert_int_equal(try_message_2("27", ""), ROOST_LISTENING);
    assert_int_equal(answer_handshake(message_4(hex("24"))), ROOST_UNVERIFIED);
}

static void a_credential_may_say_more_but_must_have_the_signers_key(void **state) {
    begin_handshake();
    blob credential = hex("a2 02 6167");
    append(&credential, gateway_credential().data + 1, gateway_credential().size - 1);
    assert_int_equal(answer_handshake(message_2(plaintext_2("27", credential, ""))), ROOST_LISTENING);

    begin_handshake();
    use_gateway_key(3);
    assert_int_equal(answer_handshake(message_2(plaintext_2("27", credential, ""))), ROOST_UNVERIFIED);
}

static void a_retransmission_is_the_same_bytes_and_a_new_attempt_is_not(void **state) {
    boot_and_pair();
    publish(ROOST_CONFIRM);
    blob first = world.last_datagram;
    while (wait_and_poll() == ROOST_LISTENING) {
        assert_blob(world.last_datagram, first);
    }
    assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    assert_int_equal(world.request.partial_iv, 2);
    assert_int_equal(reply(204, ""), ROOST_ACCEPTED);
}

static void only_the_gateways_answer_to_this_request_settles_a_pack(void **state) {
    boot_and_pair();
    publish(ROOST_CONFIRM);
    blob earlier = protect(answer(ACK, 204, "", hex("")), "");
    assert_int_equal(deliver_as_it_is(earlier), ROOST_ACCEPTED);
    publish(ROOST_CONFIRM);
    blob plain = answer(ACK, 204, "", hex(""));
    assert_int_equal(deliver_as_it_is(plain), ROOST_LISTENING);
    memcpy(earlier.data, plain.data, plain.size);
    assert_int_equal(deliver_as_it_is(earlier), ROOST_LISTENING);
    blob good = protect(plain, "0107");
    for (size_t i = plain.size; i < good.size; i++) {
        blob other = good;
        other.data[i] ^= 0x10;
        assert_int_equal(deliver_as_it_is(other), ROOST_LISTENING);
        other.size = i;
        assert_int_equal(deliver_as_it_is(other), ROOST_LISTENING);
    }
    const char *bad_options[] = {"00", "01", "0107aa", "06 010203040506", "1107 00", "2107"};
    for (size_t i = 0; i < 6; i++) {
        assert_int_equal(deliver_as_it_is(protect(plain, bad_options[i])), ROOST_LISTENING);
    }
    assert_int_equal(deliver_as_it_is(protect(plain, "0907aa")), ROOST_ACCEPTED);
}

static void an_unprotected_refusal_brings_a_handshake_and_loses_nothing(void **state) {
    const unsigned codes[] = {401, 400, 402, 413};
    boot_and_pair();
    publish(ROOST_CONFIRM);
    uint32_t pause = 0;
    for (size_t i = 0; i < 4; i++) {
        assert_int_equal(deliver_as_it_is(answer(ACK, codes[i], "", text("stale: drop it"))), ROOST_REFUSED);
        assert_int_equal(poll_node(), ROOST_PAUSED);
        assert_true(world.wait_ms > pause);
        pause = world.wait_ms;
        assert_starts_over();
        assert_int_equal(shake_hands(), ROOST_SECURED);
        poll_node();
        assert_int_equal(accept_registration(), ROOST_PAIRED);
        assert_int_equal(poll_node(), ROOST_LISTENING);
    }
    assert_int_equal(reply(400, ""), ROOST_DROPPED);
}

static void a_ping_a_reset_and_overload_leave_the_context_alone(void **state) {
    boot_and_pair();
    publish(ROOST_CONFIRM);
    assert_int_equal(deliver(hex("40001234")), ROOST_LISTENING);
    assert_blob(world.last_datagram, hex("70001234"));
    wait_and_poll();
    assert_int_equal(deliver_as_it_is(answer(ACK, 401, ECHO_OPTION, hex(""))), ROOST_LISTENING);
    assert_int_equal(deliver_as_it_is(answer(ACK, 503, "d10114", hex(""))), ROOST_REFUSED);
    assert_int_equal(poll_node(), ROOST_PAUSED);
    assert_in_range(world.wait_ms, 20000, 30000);
    assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    assert_int_equal(reset(), ROOST_REFUSED);
    assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    assert_int_equal(accept_registration(), ROOST_PAIRED);
}

static void only_a_protected_answer_can_ask_for_a_long_pause(void **state) {
    static const char a_day[] = "d301 015180";
    begin_handshake();
    assert_int_equal(deliver_as_it_is(answer(ACK, 503, a_day, hex(""))), ROOST_REFUSED);
    assert_int_equal(poll_node(), ROOST_PAUSED);
    assert_in_range(world.wait_ms, 60000, 90000);

    boot_and_pair();
    publish(ROOST_CONFIRM);
    assert_int_equal(deliver_as_it_is(answer(ACK, 503, a_day, hex(""))), ROOST_REFUSED);
    assert_int_equal(poll_node(), ROOST_PAUSED);
    assert_in_range(world.wait_ms, 60000, 90000);
    assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    assert_int_equal(reply(503, a_day), ROOST_REFUSED);
    assert_int_equal(poll_node(), ROOST_PAUSED);
    assert_in_range(world.wait_ms, 86400000, 129600000);
}

static void echo_is_returned_at_once_but_only_once_without_a_pause(void **state) {
    begin_handshake();
    assert_int_equal(reply(401, ECHO_OPTION), ROOST_LISTENING);
    assert_blob(world.request.echo, hex(ECHO_VALUE));
    assert_int_equal(shake_hands(), ROOST_SECURED);
    poll_node();
    assert_int_equal(reply(401, ECHO_OPTION), ROOST_LISTENING);
    assert_blob(world.request.echo, hex(ECHO_VALUE));
    assert_int_equal(deliver(answer(ACK, 401, "d1ef07", text("challenge: again"))), ROOST_LISTENING);
    assert_string_equal(world.request.route, "/rd?roost-echo=Bw");
    assert_int_equal(accept_registration(), ROOST_PAIRED);

    publish(ROOST_CONFIRM);
    assert_int_equal(world.request.echo.size, 0);
    assert_int_equal(reply(401, ECHO_OPTION), ROOST_LISTENING);
    assert_int_equal(reply(401, "d1ef07"), ROOST_REFUSED);
    assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    assert_blob(world.request.echo, hex("07"));
    assert_int_equal(reply(204, ""), ROOST_ACCEPTED);
}

static void bare_readings_are_confirmed_at_intervals_and_spare_the_flash(void **state) {
    pair_and_publish_once();
    unsigned writes = world.writes;
    for (unsigned i = 1; i <= 1100; i++) {
        assert_int_equal(publish(0), i % 16 ? ROOST_SENT : ROOST_LISTENING);
        assert_true(i % 16 || reply(204, "") == ROOST_ACCEPTED);
    }
    assert_int_equal(world.writes, writes);
}

static void readings_are_signed_if_the_application_or_the_operator_wants_it(void **state) {
    boot_and_pair();
    assert_int_equal(publish(0), ROOST_LISTENING);
    assert_int_equal(deliver(answer(ACK, 401, "", text("signature-required: of you"))), ROOST_REFUSED);
    wait_and_poll();
    assert_int_equal(accept_registration(), ROOST_PAIRED);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_true(world.request.is_signed);

    world.config.always_sign = true;
    boot_and_pair();
    assert_int_equal(publish(0), ROOST_SENT);
    assert_true(world.request.is_signed);
    assert_blob(world.request.payload, hex(SMALLEST_PACK));
}

static blob upload(unsigned limit) {
    blob tag = world.request.request_tag;
    for (;; reply(231, "")) {
        assert_in_range(world.last_datagram.size, 1, limit);
        assert_blob(world.request.request_tag, tag);
        if (world.request.whole) {
            return tag;
        }
    }
}

static void blocks_are_inside_within_the_limit_and_tagged_by_upload(void **state) {
    for (uint16_t limit = 56; limit < 200; limit++) {
        new_channel_world(&quick_p256);
        world.transport.max_datagram = limit;
        begin_handshake();
        assert_int_equal(shake_hands(), ROOST_SECURED);
        poll_node();
        blob tag = upload(limit);
        assert_int_equal(reply(408, ""), ROOST_REFUSED);
        wait_and_poll();
        blob next_tag = upload(limit);
        assert_true(tag.size == 1 && next_tag.size == 1 && tag.data[0] != next_tag.data[0]);
        assert_int_equal(accept_registration(), ROOST_PAIRED);
    }
}

static void after_a_handover_the_channel_goes_to_the_new_gateway(void **state) {
    use_gateway_key(3);
    blob successor = hex("0550");
    append(&successor, world.gateway_identity, ROOST_IDENTITY_SIZE);
    use_gateway_key(2);
    boot_and_pair();
    roost_ask(world.node);
    poll_node();
    blob payload = command_payload("roost-handover", 1, "");
    append(&payload, successor.data, successor.size);
    assert_int_equal(deliver(command_answer(sign_command(1, payload))), ROOST_HANDED_OVER);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_true(world.request.is_protected);
    assert_int_equal(reply(204, ""), ROOST_LISTENING);
    assert_int_equal(shake_hands(), ROOST_UNVERIFIED);
    use_gateway_key(3);
    assert_starts_over();
    assert_int_equal(shake_hands(), ROOST_SECURED);
}

#define CHANNEL_TEST(name) cmocka_unit_test_setup(name, channel_world)

int main(void) {
    const struct CMUnitTest tests[] = {
        CHANNEL_TEST(each_library_publishes_bare_readings_and_takes_signed_commands),
        CHANNEL_TEST(with_psa_no_private_key_can_be_read_and_none_is_left_over),
        CHANNEL_TEST(a_psa_key_that_may_not_agree_is_an_error),
        CHANNEL_TEST(what_the_channel_cannot_use_is_refused_at_the_start),
        CHANNEL_TEST(the_least_memory_that_starts_carries_the_longest_command),
        CHANNEL_TEST(another_gateway_never_learns_who_the_node_is),
        CHANNEL_TEST(a_gateway_is_pinned_only_once_it_has_admitted_the_node),
        CHANNEL_TEST(any_changed_byte_fails_the_handshake),
        CHANNEL_TEST(identifiers_and_ead_follow_rfc_9528),
        CHANNEL_TEST(a_credential_may_say_more_but_must_have_the_signers_key),
        CHANNEL_TEST(a_retransmission_is_the_same_bytes_and_a_new_attempt_is_not),
        CHANNEL_TEST(only_the_gateways_answer_to_this_request_settles_a_pack),
        CHANNEL_TEST(an_unprotected_refusal_brings_a_handshake_and_loses_nothing),
        CHANNEL_TEST(a_ping_a_reset_and_overload_leave_the_context_alone),
        CHANNEL_TEST(only_a_protected_answer_can_ask_for_a_long_pause),
        CHANNEL_TEST(echo_is_returned_at_once_but_only_once_without_a_pause),
        CHANNEL_TEST(bare_readings_are_confirmed_at_intervals_and_spare_the_flash),
        CHANNEL_TEST(readings_are_signed_if_the_application_or_the_operator_wants_it),
        CHANNEL_TEST(blocks_are_inside_within_the_limit_and_tagged_by_upload),
        CHANNEL_TEST(after_a_handover_the_channel_goes_to_the_new_gateway),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
