#include "world.h"

static void the_first_boot_makes_an_identity_that_lasts(void **state) {
    char first[33];
    assert_int_equal(boot(), ROOST_OK);
    memcpy(first, own_identity(), sizeof first);
    world.config.random = NULL;
    assert_int_equal(boot(), ROOST_OK);
    assert_string_equal(own_identity(), first);
    assert_int_equal(strlen(first), 32);
}

static bool bad_source(void *context, uint8_t *data, size_t size) {
    static uint8_t calls;
    int kind = *(int *)context;
    calls++;
    for (size_t i = 0; i < size && kind != 0; i++) {
        data[i] = kind == 1 ? 0 : kind == 2 ? calls : kind == 3 ? i * 37 : (i * 7 + calls) % 5 == 0;
    }
    return kind != 5;
}

static void no_key_is_made_without_real_randomness(void **state) {
    world.config.random = NULL;
    assert_int_equal(boot(), ROOST_ERROR_RANDOM);
    /* One that writes nothing, zeros, one value for each call, the same each time, a noisy pin, and a failure. */
    for (int kind = 0; kind <= 5; kind++) {
        roost_random source = {&kind, bad_source};
        world.config.random = &source;
        assert_int_equal(boot(), ROOST_ERROR_RANDOM);
        assert_null(world.node);
    }
    assert_int_equal(world.writes + world.erases, 0);
}

static bool holds(const uint8_t *memory, size_t size, const blob *secret) {
    for (size_t i = 0; i + secret->size <= size; i++) {
        if (memcmp(memory + i, secret->data, secret->size) == 0) {
            return true;
        }
    }
    return false;
}

static void a_factory_reset_leaves_nothing_of_the_old_device(void **state) {
    blob secret = hex("0102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f20");
    world.fixed_key = secret;
    boot_and_pair();
    assert_true(holds((uint8_t *)world.flash, sizeof world.flash, &secret));
    assert_false(holds(world.memory, world.memory_size, &secret));

    world.fixed_key.size = 0;
    assert_int_equal(factory_reset(), ROOST_OK);
    assert_false(holds((uint8_t *)world.flash, sizeof world.flash, &secret));
    assert_string_not_equal(own_identity(), "a3adabaad93b5f387a17d8c006c09ad9");
    use_gateway_key(3);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_int_equal(world.request.number, 1);
    assert_int_equal(accept_registration(), ROOST_PAIRED);
}

static void a_factory_reset_without_randomness_keeps_the_device(void **state) {
    char before[33];
    assert_int_equal(boot(), ROOST_OK);
    memcpy(before, own_identity(), sizeof before);
    world.config.random = NULL;
    assert_int_equal(factory_reset(), ROOST_ERROR_RANDOM);
    assert_int_equal(boot(), ROOST_OK);
    assert_string_equal(own_identity(), before);
}

static void a_key_of_another_type_is_refused_until_a_reset(void **state) {
    assert_int_equal(boot(), ROOST_OK);
    world.ops = roost_bearssl;
    assert_int_equal(boot(), ROOST_ERROR_KEY_TYPE);
    assert_int_equal(factory_reset(), ROOST_OK);
}

static void paths_outside_the_protocol_are_refused(void **state) {
    const char *bad[] = {NULL,
                         "",
                         "temp",
                         "/",
                         "/a/",
                         "//a",
                         "/_ask",
                         "/a b",
                         "/a?b",
                         "/a>,</b",
                         "/a/b/c/d/e",
                         "/\xc3\xa9",
                         "/a234567890123456789012345678901234567890123456789"};
    roost_topic topic = {"/0a.b_C-/b/c/d", NULL};
    world.config.topics = &topic;
    assert_int_equal(boot(), ROOST_OK);
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        topic.path = bad[i];
        assert_int_equal(boot(), ROOST_ERROR_ARGUMENT);
    }
}

static void settings_past_their_limits_are_refused(void **state) {
    char query[130] = {0};
    memset(query, 'q', 129);
    const uint8_t cut_short[] = {0xa3, 0x01};
    const roost_config good = world.config;
    roost_config bad[] = {good, good, good, good, good, good, good, good};
    bad[0].topic_count = 0;
    bad[1].topic_count = 65;
    bad[2].confirm_every = 129;
    bad[3].query = query;
    bad[4].other_size = 4097;
    bad[5].other_size = bad[5].kit_size = 1;
    bad[6].kit = cut_short;
    bad[6].kit_size = sizeof cut_short;
    bad[7].clock = NULL;
    for (size_t i = 0; i < sizeof bad / sizeof *bad; i++) {
        world.config = bad[i];
        assert_int_equal(boot(), ROOST_ERROR_ARGUMENT);
    }
    world.config = good;
    world.storage.bank_size = ROOST_SLOT_SIZE - 1;
    assert_int_equal(boot(), ROOST_ERROR_ARGUMENT);
}

static void take_all_blocks(void) {
    while (!world.request.whole) {
        assert_int_equal(reply(231, ""), ROOST_LISTENING);
    }
}

static void use_to_the_full(void) {
    char options[16 + 2 * 40] = "ddef1b";
    memset(options + 6, 'e', 80);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    while (roost_add_boolean(world.node, NULL, true) == ROOST_OK) {
    }
    assert_int_equal(roost_send(world.node, 0, ROOST_CONFIRM), ROOST_OK);
    take_all_blocks();
    assert_int_equal(reply(401, options), ROOST_LISTENING);
    take_all_blocks();
    /* Unpaired first, for the long path. */
    assert_int_equal(reply(201, ""), ROOST_UNVERIFIED);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    take_all_blocks();
    assert_int_equal(reply(204, ""), ROOST_ACCEPTED);
    roost_ask(world.node);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    take_all_blocks();
    assert_int_equal(accept_registration(), ROOST_PAIRED);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    char value[8 + 2 * 0xa3] = "0578a3";
    memset(value + 6, '6', 2 * (size_t)0xa3);
    blob command = sign_command(1, command_payload("a-name-of-thirty-two-bytes------", 1, value));
    assert_int_equal(command.size, 300);
    assert_int_equal(deliver(command_answer(command)), ROOST_COMMAND);
    value[128] = 0;
    assert_int_equal(roost_finish_command(world.node, true, value), ROOST_OK);
    assert_int_equal(poll_node(), ROOST_LISTENING);
}

static void any_memory_that_is_accepted_holds_the_longest_messages(void **state) {
    char query[129] = {0};
    memset(query, 'q', 128);
    const roost_topic topics[] = {{"/a", NULL}, {"/a2345678901234567890123456789012345678901234567", NULL}};
    unsigned accepted = 0;
    for (size_t size = 0; size < 1500; size++) {
        new_world(&quick_crypto);
        world.memory_size = size;
        world.config.topics = &topics[size % 3 > 0];
        world.config.query = size % 3 == 2 ? query : NULL;
        world.config.timestamps = true;
        world.handle = "12345678";
        roost_status status = boot();
        if (status != ROOST_ERROR_MEMORY) {
            assert_int_equal(status, ROOST_OK);
            use_to_the_full();
            accepted++;
        }
    }
    assert_in_range(accepted, 300, 700);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(the_first_boot_makes_an_identity_that_lasts),
        TEST(no_key_is_made_without_real_randomness),
        TEST(a_factory_reset_leaves_nothing_of_the_old_device),
        TEST(a_factory_reset_without_randomness_keeps_the_device),
        TEST(a_key_of_another_type_is_refused_until_a_reset),
        TEST(paths_outside_the_protocol_are_refused),
        TEST(settings_past_their_limits_are_refused),
        TEST(any_memory_that_is_accepted_holds_the_longest_messages),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
