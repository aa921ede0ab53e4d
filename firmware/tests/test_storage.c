#include "record.h"
#include "world.h"

/* What survives the power cuts: the outside world's view of each identity. */
static struct {
    char identity[33];
    uint64_t highest;
    uint64_t last_command_run;
    bool may_change;
} seen;

static void observe(void) {
    if (strcmp(seen.identity, own_identity()) != 0) {
        assert_true(seen.may_change);
        memset(&seen, 0, sizeof seen);
        memcpy(seen.identity, own_identity(), sizeof seen.identity);
    }
    assert_true(world.request.number > seen.highest);
    seen.highest = world.request.number;
}

static void register_and_publish(void) {
    assert_int_equal(poll_node(), ROOST_LISTENING);
    observe();
    assert_int_equal(accept_registration(), ROOST_PAIRED);
    assert_int_equal(publish(0), ROOST_SENT);
    observe();
}

/* Uses numbers as unheard readings would, without the time for their signatures. */
static void use_numbers(unsigned count) {
    while (count--) {
        assert_int_equal(rst_next_number(world.node), ROOST_OK);
        assert_true(world.node->sequence > seen.highest);
        seen.highest = world.node->sequence;
    }
}

static void offer_command(uint64_t id) {
    roost_ask(world.node);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    observe();
    if (give_command(id, "v", 0, "") == ROOST_COMMAND) {
        assert_true(id > seen.last_command_run);
        seen.last_command_run = id;
        assert_int_equal(roost_finish_command(world.node, true, NULL), ROOST_OK);
    }
}

static void live(void) {
    assert_int_equal(boot(), ROOST_OK);
    register_and_publish();
    offer_command(1);
    use_numbers(RST_RESERVATION + 10);
    assert_int_equal(boot(), ROOST_OK);
    register_and_publish();
    seen.may_change = true;
    assert_int_equal(factory_reset(), ROOST_OK);
    register_and_publish();
}

static bool lives_uncut(void) {
    if (setjmp(world.power_cut)) {
        return false;
    }
    live();
    return true;
}

static void a_power_cut_at_any_byte_never_repeats_a_number_or_a_command(void **state) {
    for (tear kind = TEAR_CLEAN; kind <= TEAR_REST_GARBLED; kind++) {
        long offset = 0;
        for (;; offset++) {
            new_world(&quick_crypto);
            memset(&seen, 0, sizeof seen);
            seen.may_change = true;
            world.erased = kind == TEAR_ONE_GARBLED ? 0x00 : 0xff;
            memset(world.flash, world.erased, sizeof world.flash);
            world.tear = kind;
            world.bytes_until_cut = offset;
            if (lives_uncut()) {
                break;
            }
            for (int boots = 0; boots < 2; boots++) {
                assert_int_equal(boot(), ROOST_OK);
                register_and_publish();
            }
            offer_command(1);
        }
        assert_int_equal(offset, world.writes * ROOST_SLOT_SIZE + world.erases * BANK);
        assert_true(world.writes >= 12 && world.erases >= 7);
    }
}

static void boot_and_use_a_number(void) {
    if (setjmp(world.power_cut) == 0) {
        assert_int_equal(boot(), ROOST_OK);
        register_and_publish();
    }
}

static void power_cuts_in_a_row_never_repeat_a_number_even_with_one_slot_to_a_bank(void **state) {
    for (unsigned slots = 1; slots <= 2; slots++) {
        new_world(&quick_crypto);
        world.storage.bank_size = slots * ROOST_SLOT_SIZE;
        memset(&seen, 0, sizeof seen);
        seen.may_change = true;
        for (unsigned i = 0; i < 1000; i++) {
            world.bytes_until_cut = (long)(i * 7919 % 1500);
            world.tear = (tear)(i % 3);
            boot_and_use_a_number();
        }
        assert_true(seen.highest > (uint64_t)200 * RST_RESERVATION);
    }
}

static void one_write_covers_1024_numbers(void **state) {
    new_world(&quick_crypto);
    boot_and_pair();
    unsigned writes = world.writes;
    while (world.request.number < 3073) {
        assert_int_equal(world.writes - writes, (world.request.number - 1) / 1024);
        if (publish(0) == ROOST_LISTENING) {
            reply(204, "");
        }
    }
    assert_int_equal(world.writes - writes, 3);
}

static void a_record_that_decays_repeats_no_number(void **state) {
    for (int boots = 1; boots <= 4; boots++) {
        new_world(&quick_crypto);
        for (int i = 0; i <= boots; i++) {
            boot_and_pair();
        }
        uint64_t used = world.request.number + RST_RESERVATION - 1;
        ((uint8_t *)world.flash)[world.node->slot * ROOST_SLOT_SIZE + 9] ^= 4;
        boot_and_pair();
        assert_true(world.request.number > used);
    }
}

static void failing_storage_stops_the_sending_until_it_recovers(void **state) {
    bool *faults[] = {&world.reads_fail, &world.writes_fail, &world.writes_vanish};
    for (size_t i = 0; i < 3; i++) {
        new_world(&quick_crypto);
        boot_and_pair();
        assert_int_equal(boot(), ROOST_OK);
        *faults[i] = true;
        assert_int_equal(poll_node(), ROOST_ERROR_STORAGE);
        for (int attempt = 0; attempt < 5; attempt++) {
            assert_int_equal(wait_and_poll(), ROOST_ERROR_STORAGE);
        }
        assert_int_equal(world.sent, 1);
        *faults[i] = false;
        assert_int_equal(wait_and_poll(), ROOST_LISTENING);
        assert_int_equal(world.request.number, 1025);
        boot_and_pair();
        assert_int_equal(world.request.number, 2049);
    }
}

static void unreadable_storage_is_never_taken_for_a_first_boot(void **state) {
    world.reads_fail = true;
    assert_int_equal(boot(), ROOST_ERROR_STORAGE);
    assert_int_equal(world.erases, 0);
}

/* Devices in the field hold records like this one, so it never changes. Its checksum is zlib's. */
static void put_layout_1(const char *version, const char *reserved_until, const char *checksum) {
    blob record = hex("5274");
    append_hex(&record, version);
    append_hex(&record, "07000000");
    append_hex(&record, reserved_until);
    append_hex(&record, "00c436aca2010000 02 01 02 00 01565176601c895cad856c02c18a1c14"
                        "0101010101010101010101010101010101010101010101010101010101010101"
                        "00000000000000000000000000000000 636f61703a2f2f6e65772e6578616d706c653a35363833");
    record.size = ROOST_SLOT_SIZE - 4;
    append_hex(&record, checksum);
    memcpy(world.flash[1], record.data, record.size);
}

static void layout_1_is_read_and_written_as_released(void **state) {
    put_layout_1("0100", "0000000001000000", "e5830db9");
    boot_and_pair();
    assert_string_equal(own_identity(), "dd2fb4e18b5e1ce30c4633aaa5f681da");
    assert_string_equal(world.located, "coap://new.example:5683");
    assert_int_equal(world.request.number, (UINT64_C(1) << 32) + 1);
    roost_ask(world.node);
    poll_node();
    assert_blob(world.request.payload, hex("a2 011b000001a2ac36c400 0202"));
    const uint8_t *written = world.flash[1] + ROOST_SLOT_SIZE;
    assert_memory_equal(written, hex("5274 0100 08000000 0004000001000000").data, 16);
    assert_memory_equal(written + 16, world.flash[1] + 16, ROOST_SLOT_SIZE - 20);
}

static void a_newer_layout_is_left_alone_unless_reset(void **state) {
    put_layout_1("0200", "0000000001000000", "e70eb9d9");
    assert_int_equal(boot(), ROOST_ERROR_LAYOUT);
    assert_int_equal(world.writes + world.erases, 0);
    assert_int_equal(factory_reset(), ROOST_OK);
    boot_and_pair();
}

static void the_counter_stops_at_its_last_number(void **state) {
    put_layout_1("0100", "feffffffffff1f00", "0b327f22");
    boot_and_pair();
    assert_int_equal(world.request.number, (UINT64_C(1) << 53) - 1);
    assert_int_equal(publish(0), ROOST_ERROR_EXHAUSTED);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_power_cut_at_any_byte_never_repeats_a_number_or_a_command),
        TEST(power_cuts_in_a_row_never_repeat_a_number_even_with_one_slot_to_a_bank),
        TEST(one_write_covers_1024_numbers),
        TEST(a_record_that_decays_repeats_no_number),
        TEST(failing_storage_stops_the_sending_until_it_recovers),
        TEST(unreadable_storage_is_never_taken_for_a_first_boot),
        TEST(layout_1_is_read_and_written_as_released),
        TEST(a_newer_layout_is_left_alone_unless_reset),
        TEST(the_counter_stops_at_its_last_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
