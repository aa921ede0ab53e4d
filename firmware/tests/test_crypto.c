/* What every implementation of the crypto interface must do. */
#include "world.h"

static const roost_crypto_ops *const ALL[] = {&roost_bearssl, &roost_sodium, &roost_psa};

static void each_library_pairs_publishes_and_takes_a_command(void **state) {
    for (size_t i = 0; i < 3; i++) {
        new_world(ALL[i]);
        boot_and_pair();
        boot_and_pair();
        assert_int_equal(publish(0), ROOST_SENT);
        assert_int_equal(world.request.datagram.size, 99);
        roost_ask(world.node);
        poll_node();
        blob forged = sign_command(1, command_payload("v", 0, ""));
        forged.data[forged.size - 40] ^= 1;
        assert_int_equal(deliver(command_answer(forged)), ROOST_UNVERIFIED);
        roost_ask(world.node);
        poll_node();
        assert_int_equal(give_command(1, "v", 0, ""), ROOST_COMMAND);
    }
}

static void each_library_refuses_other_key_types_and_degenerate_keys(void **state) {
    const uint8_t zeros[64] = {0};
    for (size_t i = 0; i < 3; i++) {
        any_keys keys;
        memset(&keys, 0, sizeof keys);
        uint8_t record[ROOST_KEY_RECORD_SIZE] = {1};
        roost_key key;
        assert_false(ALL[i]->generate(&keys, (roost_key_type)3, zeros, record));
        assert_false(ALL[i]->open(&keys, (roost_key_type)3, record, &key));
        assert_false(ALL[i]->verify(&keys, ALL[i]->signing_type, zeros, zeros, 1, zeros));
    }
}

/* A link and a channel share the one ephemeral key, so one can discard it while the other still holds the handle. */
static void no_library_agrees_with_a_discarded_key(void **state) {
    const uint8_t seed[ROOST_SEED_SIZE] = {1};
    for (size_t i = 0; i < 3; i++) {
        new_channel_world(ALL[i]);
        size_t size = ALL[i]->signing_type == ROOST_KEY_ES256 ? 64 : 32;
        uint8_t point[64];
        uint8_t secret[ROOST_DIGEST_SIZE];
        roost_key key;
        assert_true(world.session.ephemeral(&world.keys, seed, &key, point));
        assert_true(world.session.agree(&world.keys, key, point, size, secret));
        world.session.discard(&world.keys);
        assert_false(world.session.agree(&world.keys, key, point, size, secret));
    }
}

static void a_device_can_move_between_the_two_p256_libraries(void **state) {
    char identity[33];
    new_world(&roost_bearssl);
    assert_int_equal(boot(), ROOST_OK);
    memcpy(identity, own_identity(), sizeof identity);
    world.ops = roost_psa;
    memset(&world.keys, 0, sizeof world.keys);
    assert_int_equal(boot(), ROOST_OK);
    assert_string_equal(own_identity(), identity);
}

static void a_key_that_lives_in_psa_never_leaves_it(void **state) {
    char identity[33];
    uint8_t exported[64];
    size_t size;
    new_world(&roost_psa);
    world.keys.psa = (roost_psa_keys){.id = 7, .randomized = true};
    boot_and_pair();
    memcpy(identity, own_identity(), sizeof identity);
    assert_int_equal(psa_export_key(7, exported, sizeof exported, &size), PSA_ERROR_NOT_PERMITTED);
    assert_memory_equal(world.flash[0] + 44, (uint8_t[32]){0}, 32);

    assert_int_equal(psa_purge_key(7), PSA_SUCCESS);
    boot_and_pair();
    assert_string_equal(own_identity(), identity);
    assert_int_equal(factory_reset(), ROOST_OK);
    assert_string_not_equal(own_identity(), identity);
    assert_int_equal(psa_destroy_key(7), PSA_SUCCESS);
    assert_int_equal(boot(), ROOST_ERROR_CRYPTO);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(each_library_pairs_publishes_and_takes_a_command),
        TEST(each_library_refuses_other_key_types_and_degenerate_keys),
        TEST(no_library_agrees_with_a_discarded_key),
        TEST(a_device_can_move_between_the_two_p256_libraries),
        TEST(a_key_that_lives_in_psa_never_leaves_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
