#include "radio.h"

static int radio_world(void **state) {
    new_radio_world(&quick_p256);
    return 0;
}

static void say_hello(void) {
    assert_int_equal(boot_with_link(), ROOST_OK);
    assert_int_equal(poll_node(), ROOST_LISTENING);
}

static blob alert(unsigned session, unsigned code) {
    blob flight = hex("01f002");
    append(&flight, (uint8_t[]){session, code}, 2);
    return flight;
}

static void each_library_negotiates_by_ecdh_and_by_rsa(void **state) {
    const roost_crypto_ops *libraries[] = {&roost_bearssl, &roost_psa, &roost_sodium};
    const size_t sizes[][2] = {{232, 551}, {232, 551}, {164, 516}};
    for (size_t i = 0; i < 6; i++) {
        new_radio_world(libraries[i / 2]);
        radio.config.exchanges = i % 2 ? ROOST_EXCHANGE_RSA : ROOST_EXCHANGE_RSA | ROOST_EXCHANGE_ECDH;
        boot_link_and_pair();
        assert_int_equal(radio.flight.size, sizes[i / 2][i % 2]);
    }
}

static void the_hello_offers_what_lies_between_the_minimum_and_the_maximum(void **state) {
    const unsigned cases[][3] = {
        {0, 0, 0x0c},
        {ROOST_LEVEL_NONE, ROOST_LEVEL_ENC_MIC_128, 0xff},
        {ROOST_LEVEL_ENC_MIC_32, ROOST_LEVEL_ENC_MIC_128, 0xa8},
        {ROOST_LEVEL_MIC_64, 0, 0x10},
        {0, ROOST_LEVEL_MIC_64, 0x1c},
    };
    for (size_t i = 0; i < 5; i++) {
        radio.config.minimum = cases[i][0];
        radio.config.maximum = cases[i][1];
        say_hello();
        assert_memory_equal(radio.hello.data + 23, ((uint8_t[]){1, 0, 0, cases[i][2], 1}), 5);
    }
    blob identity = hex(own_identity());
    assert_int_equal(radio.last_frame.data[14], (identity.data[0] & 0xfc) | 2);
    radio.config.address = (const uint8_t *)"\x11 EUI-64";
    say_hello();
    assert_memory_equal(radio.last_frame.data + 7, "46-IUE \x11", 8);
}

static void what_the_link_cannot_use_is_refused_at_the_start(void **state) {
    static const uint8_t other[1000];
    const roost_link_config good = radio.config;
    const roost_link_config bad[] = {
        {.radio = NULL},
        {.radio = good.radio, .exchanges = 4},
        {.radio = good.radio, .minimum = 3},
        {.radio = good.radio, .maximum = ROOST_LEVEL_ENC},
        {.radio = good.radio, .storage = &(roost_storage){.bank_size = 100}},
        {.radio = good.radio, .storage = &world.storage},
    };
    for (size_t i = 0; i < 6; i++) {
        radio.config = bad[i];
        assert_int_equal(boot_with_link(), ROOST_ERROR_ARGUMENT);
        assert_int_equal(poll_node(), ROOST_ERROR_ARGUMENT);
    }
    radio.config = good;
    world.config.random = NULL;
    assert_int_equal(boot_with_link(), ROOST_ERROR_RANDOM);
    new_radio_world(&quick_p256);
    world.memory_size = 4000;
    world.config.other = other;
    world.config.other_size = sizeof other;
    assert_int_equal(boot_with_link(), ROOST_ERROR_ARGUMENT);
}

static void the_least_memory_that_starts_is_enough_and_no_more_than_is_documented(void **state) {
    for (unsigned exchange = ROOST_EXCHANGE_ECDH; exchange <= ROOST_EXCHANGE_RSA; exchange++) {
        new_radio_world(&quick_p256);
        radio.config.exchanges = exchange;
        for (radio.memory_size = 1000; boot_with_link() == ROOST_ERROR_MEMORY;) {
            radio.memory_size++;
        }
        assert_in_range(radio.memory_size, 1001, exchange == ROOST_EXCHANGE_ECDH ? 1536 : 1792);
        boot_link_and_pair();
    }
}

static void other_information_and_a_kit_that_fits_are_in_flight_3(void **state) {
    world.config.other = (const uint8_t *)"lot 7";
    world.config.other_size = 5;
    say_hello();
    assert_int_equal(negotiate(), ROOST_LINKED);
    assert_memory_equal(radio.flight.data + 68 + 78, "\x01\x50\x05lot 7", 8);

    static uint8_t kit[14 * ROOST_PUBLIC_KEY_MAX];
    for (size_t i = 0; i < 14; i++) {
        roost_public_key(world.node, kit + i * ROOST_PUBLIC_KEY_MAX);
        kit[i * ROOST_PUBLIC_KEY_MAX + 9] ^= i;
    }
    world.config.other_size = 0;
    world.config.kit = kit;
    world.memory_size = radio.memory_size = 4000;
    radio.config.storage = NULL;
    for (size_t members = 13; members <= 14; members++) {
        world.config.kit_size = members * ROOST_PUBLIC_KEY_MAX;
        say_hello();
        assert_int_equal(negotiate(), ROOST_LINKED);
        assert_int_equal(radio.flight.size, members == 13 ? 232 + 12 * 78 : 232);
    }
}

static void an_altered_hello_gives_no_key(void **state) {
    say_hello();
    blob offer = radio.hello;
    radio.hello.data[26] = ROOST_LEVEL_MIC_32;
    assert_int_equal(negotiate(), ROOST_LINK_REFUSED);
    assert_int_equal(roost_link_alert(&radio.link), 2);
    assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    assert_int_not_equal(radio.hello.data[5], offer.data[5]);

    blob second = flight_2();
    blob weaker = second;
    weaker.data[26] = ROOST_LEVEL_MIC_32;
    deliver_flight(weaker);
    assert_int_equal(deliver_flight(flight_4(&second)), ROOST_LINK_REFUSED);
}

static void a_second_flight_that_is_not_what_was_offered_is_ignored(void **state) {
    const roost_crypto_ops *libraries[] = {&roost_bearssl, &roost_psa, &roost_sodium};
    const uint8_t changes[][2] = {{0, 2},  {2, 24},    {4, 1},     {23, 3}, {23, 0}, {24, 0x10},
                                  {25, 1}, {26, 0x0c}, {26, 0x01}, {26, 0}, {27, 3}, {29, 0x40}};
    for (size_t library = 0; library < 3; library++) {
        new_radio_world(libraries[library]);
        say_hello();
        const blob good = flight_2();
        blob bad[4] = {good, good, good, good};
        bad[0].data[5] ^= 1;
        bad[1].size++;
        bad[2].size--;
        /* Off the curve, or of small order. */
        memset(bad[3].data + good.size - 32, 0, 32);
        for (size_t i = 0; i < 4 + sizeof changes / 2; i++) {
            blob flight = i < 4 ? bad[i] : good;
            if (i >= 4) {
                flight.data[changes[i - 4][0]] = changes[i - 4][1];
            }
            assert_int_equal(deliver_flight(flight), ROOST_LISTENING);
            assert_int_equal(radio.flights_sent, 1);
        }
        wait_and_poll();
        assert_blob(radio.flight, radio.hello);
        assert_int_equal(negotiate(), ROOST_LINKED);
    }
}

static void a_short_or_even_modulus_is_ignored(void **state) {
    radio.config.exchanges = ROOST_EXCHANGE_RSA;
    say_hello();
    for (size_t i = 0; i < 2; i++) {
        blob flight = flight_2();
        flight.data[i ? flight.size - 1 : 31] = 0x7e;
        assert_int_equal(deliver_flight(flight), ROOST_LISTENING);
        assert_int_equal(radio.flights_sent, 1);
    }
}

static bool sign_wrongly(void *context, roost_key key, const uint8_t *message, size_t size, uint8_t *signature) {
    return quick_p256.sign(context, key, message, size - 1, signature);
}

static void a_fourth_flight_with_any_byte_changed_or_a_wrong_signature_is_ignored(void **state) {
    say_hello();
    blob second = flight_2();
    deliver_flight(second);
    const blob good = flight_4(&second);
    for (size_t i = 0; i < good.size; i++) {
        blob flight = good;
        flight.data[i] ^= 1;
        assert_int_equal(deliver_flight(flight), ROOST_LISTENING);
    }
    world.ops.sign = sign_wrongly;
    assert_int_equal(deliver_flight(flight_4(&second)), ROOST_LISTENING);
    assert_int_equal(deliver_flight(good), ROOST_LINKED);
}

static void only_the_trusted_gateway_gives_a_key(void **state) {
    radio.config.storage = NULL;
    say_hello();
    assert_int_equal(negotiate(), ROOST_LINKED);
    use_gateway_key(3);
    say_hello();
    assert_int_equal(negotiate(), ROOST_UNVERIFIED);
    assert_int_equal(poll_node(), ROOST_PAUSED);
    assert_int_equal(world.sent, 0);
}

static void an_alert_such_as_no_common_suite_doubles_the_pause_up_to_an_hour(void **state) {
    say_hello();
    assert_int_equal(deliver_flight(alert(radio.hello.data[5] + 1, 1)), ROOST_LISTENING);
    for (uint32_t least = 1000; least < 20000000; least *= 2) {
        assert_int_equal(deliver_flight(alert(radio.hello.data[5], 1)), ROOST_LINK_REFUSED);
        assert_int_equal(roost_link_alert(&radio.link), 1);
        assert_int_equal(poll_node(), ROOST_PAUSED);
        assert_in_range(world.wait_ms, least < 2300000 ? least : 2300000, 3600000);
        assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    }
}

static void a_flight_goes_five_times_and_then_a_new_hello(void **state) {
    say_hello();
    blob hello = radio.hello;
    deliver_flight(flight_2());
    blob third = radio.flight;
    for (uint32_t timeout = 2000; timeout <= 16000; timeout *= 2) {
        assert_in_range(world.wait_ms, timeout, timeout * 3 / 2);
        assert_int_equal(wait_and_poll(), ROOST_LISTENING);
        assert_blob(radio.flight, third);
    }
    assert_int_equal(wait_and_poll(), ROOST_UNANSWERED);
    assert_int_equal(radio.flights_sent, 6);
    assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    assert_memory_not_equal(radio.hello.data + 7, hello.data + 7, 16);
}

static void silence_brings_a_negotiation_and_the_old_key_serves_until_one_succeeds(void **state) {
    boot_link_and_pair();
    publish(ROOST_CONFIRM);
    blob envelope = world.request.envelope;
    while (wait_and_poll() == ROOST_LISTENING) {
        assert_int_equal(radio.flights_sent, 2);
    }
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_int_equal(radio.flights_sent, 3);
    world.now += 1900;
    assert_int_equal(deliver_flight(alert(radio.hello.data[5], 4)), ROOST_LINK_REFUSED);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_int_equal(radio.flights_sent, 3);
    while (wait_and_poll() == ROOST_LISTENING) {
    }
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_int_equal(negotiate(), ROOST_LINKED);
    assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    assert_int_equal(radio.link.state->own.sequence, 2);
    assert_blob(world.request.envelope, envelope);
    assert_int_equal(reply(204, ""), ROOST_ACCEPTED);
}

static void a_channel_can_run_over_the_link(void **state) {
    world.config.channel = &roost_oscore;
    say_hello();
    assert_int_equal(negotiate(), ROOST_LINKED);
    poll_node();
    assert_int_equal(shake_hands(), ROOST_SECURED);
    poll_node();
    assert_int_equal(accept_registration(), ROOST_PAIRED);
}

#define RADIO_TEST(name) cmocka_unit_test_setup(name, radio_world)

int main(void) {
    const struct CMUnitTest tests[] = {
        RADIO_TEST(each_library_negotiates_by_ecdh_and_by_rsa),
        RADIO_TEST(the_hello_offers_what_lies_between_the_minimum_and_the_maximum),
        RADIO_TEST(what_the_link_cannot_use_is_refused_at_the_start),
        RADIO_TEST(the_least_memory_that_starts_is_enough_and_no_more_than_is_documented),
        RADIO_TEST(other_information_and_a_kit_that_fits_are_in_flight_3),
        RADIO_TEST(an_altered_hello_gives_no_key),
        RADIO_TEST(a_second_flight_that_is_not_what_was_offered_is_ignored),
        RADIO_TEST(a_short_or_even_modulus_is_ignored),
        RADIO_TEST(a_fourth_flight_with_any_byte_changed_or_a_wrong_signature_is_ignored),
        RADIO_TEST(only_the_trusted_gateway_gives_a_key),
        RADIO_TEST(an_alert_such_as_no_common_suite_doubles_the_pause_up_to_an_hour),
        RADIO_TEST(a_flight_goes_five_times_and_then_a_new_hello),
        RADIO_TEST(silence_brings_a_negotiation_and_the_old_key_serves_until_one_succeeds),
        RADIO_TEST(a_channel_can_run_over_the_link),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
