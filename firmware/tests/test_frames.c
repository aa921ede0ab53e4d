#include "radio.h"

static int radio_world(void **state) {
    new_radio_world(&quick_p256);
    return 0;
}

static void pair_at(roost_link_level level) {
    new_radio_world(&quick_p256);
    radio.config.minimum = radio.config.maximum = level;
    boot_link_and_pair();
}

static roost_status play(frame recorded) {
    radio.queue[radio.queued++ % FRAMES_MAX] = recorded;
    return poll_node();
}

/* Takes the last frame that was queued back off the air. */
static frame record(void) {
    return radio.queue[--radio.queued % FRAMES_MAX];
}

static frame record_answer(void) {
    transmit(answer(ACK, 204, "", hex("")), false);
    return record();
}

/* A ping shows whether a frame got through, however often it comes. */
static frame record_ping(void) {
    transmit(hex("40001234"), false);
    return record();
}

static bool gets_through(frame ping) {
    unsigned sent = world.sent;
    assert_int_equal(play(ping), ROOST_LISTENING);
    return world.sent > sent;
}

static void every_level_carries_every_size_with_either_aes(void **state) {
    static const size_t one_frame[] = {108, 103, 99, 99, 95, 95, 87, 87};
    char letters[200] = {0};
    memset(letters, 'x', sizeof letters - 1);
    for (unsigned i = 0; i < 16; i++) {
        pair_at(1 << i % 8);
        radio.config.aes = i < 8 ? NULL : &hardware_aes;
        for (size_t length = 0; length < 130; length += i < 8 ? 1 : 7) {
            assert_int_equal(roost_add_text(world.node, NULL, letters + 199 - length), ROOST_OK);
            roost_send(world.node, 0, ROOST_CONFIRM);
            unsigned frames = radio.frames_sent;
            assert_int_equal(poll_node(), ROOST_LISTENING);
            assert_int_equal(radio.frames_sent == frames + 1, world.request.datagram.size <= one_frame[i % 8]);
            assert_int_equal(deliver(answer(ACK, 204, "", text(letters + length))), ROOST_ACCEPTED);
        }
    }
}

static void the_smallest_signed_reading_fills_one_frame_by_default(void **state) {
    boot_link_and_pair();
    unsigned frames = radio.frames_sent;
    assert_int_equal(publish(0), ROOST_SENT);
    assert_true(radio.level == 5 && radio.frames_sent == frames + 1 && radio.last_frame.size == ROOST_FRAME_MAX);
}

static void a_changed_frame_is_dropped_and_moves_no_counter(void **state) {
    for (unsigned level = ROOST_LEVEL_MIC_32; level <= ROOST_LEVEL_ENC_MIC_128; level *= 2) {
        pair_at(level);
        publish(ROOST_CONFIRM);
        const frame good = record_answer();
        for (size_t i = 0; i < good.size; i++) {
            frame changed = good;
            changed.data[i] ^= 0x20;
            assert_int_equal(play(changed), ROOST_LISTENING);
            changed.size = i;
            assert_int_equal(play(changed), ROOST_LISTENING);
        }
        assert_int_equal(play(good), ROOST_ACCEPTED);
    }
}

static void a_frame_below_the_links_level_is_dropped(void **state) {
    static const char *const taken[8] = {"10000000", "01110111", "00110011", "00010001",
                                         "00001111", "00000111", "00000011", "00000001"};
    for (unsigned bit = 1; bit <= ROOST_LEVEL_ENC_MIC_128; bit *= 2) {
        pair_at(bit);
        publish(ROOST_CONFIRM);
        unsigned own = radio.level;
        for (unsigned level = 0; level < 8; level++) {
            radio.level = level;
            frame ping = record_ping();
            radio.level = own;
            assert_int_equal(gets_through(ping), taken[own][level] == '1');
        }
    }
}

static void a_replayed_frame_is_dropped_also_after_a_reboot(void **state) {
    boot_link_and_pair();
    publish(ROOST_CONFIRM);
    frame late = record_ping();
    frame ping = record_ping();
    assert_true(gets_through(ping));
    assert_false(gets_through(ping) || gets_through(late));

    assert_int_equal(boot_with_link(), ROOST_OK);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_true(radio.flights_sent == 2 && radio.last_counter >= RST_RESERVATION);
    assert_false(gets_through(ping));
    assert_true(gets_through(record_ping()));
}

static bool negotiates_at_boot(void) {
    unsigned flights = radio.flights_sent;
    boot_link_and_pair();
    return radio.flights_sent > flights;
}

static void a_stored_key_serves_only_what_it_was_made_for(void **state) {
    assert_true(negotiates_at_boot());
    assert_false(negotiates_at_boot());
    radio.config.minimum = ROOST_LEVEL_ENC_MIC_64;
    assert_true(negotiates_at_boot());
    radio.config.address = (const uint8_t *)"an EUI64";
    assert_true(negotiates_at_boot());
    use_gateway_key(3);
    world.config.gateway_identity = world.gateway_identity;
    assert_true(negotiates_at_boot());
    uint8_t old_key[16];
    memcpy(old_key, radio.key, sizeof old_key);
    assert_int_equal(factory_reset(), ROOST_OK);
    assert_true(negotiates_at_boot());
    for (size_t at = 0; at < sizeof world.link_flash - sizeof old_key; at++) {
        assert_memory_not_equal((uint8_t *)world.link_flash + at, old_key, sizeof old_key);
    }
    assert_false(negotiates_at_boot());
    ((uint8_t *)world.link_flash)[radio.link.state->own.slot * ROOST_SLOT_SIZE + 16] ^= 1;
    assert_true(negotiates_at_boot());
    radio.config.storage = NULL;
    assert_true(negotiates_at_boot());
}

static frame last_ping;

static bool lives_uncut(int boots) {
    if (setjmp(world.power_cut)) {
        return false;
    }
    for (int i = 0; i < boots; i++) {
        /* The randomness repeats, but for the first boot's. */
        world.draws = world.writes > 1 ? 100 : 0;
        boot_link_and_pair();
        publish(ROOST_CONFIRM);
        assert_false(gets_through(last_ping));
        frame ping = record_ping();
        assert_true(gets_through(ping));
        last_ping = ping;
    }
    return true;
}

/* The gateway of these tests fails on any counter that does not rise under its key. */
static void a_power_cut_at_any_byte_neither_repeats_a_counter_nor_admits_a_replay(void **state) {
    for (long offset = 0;; offset++) {
        new_radio_world(&quick_p256);
        radio.config.aes = &hardware_aes;
        last_ping.size = 0;
        world.tear = (tear)(offset % 3);
        world.bytes_until_cut = offset;
        if (lives_uncut(2)) {
            assert_int_equal(offset, world.writes * ROOST_SLOT_SIZE + world.erases * BANK);
            assert_true(world.writes >= 13 && radio.flights_sent == 2);
            return;
        }
        assert_true(lives_uncut(1));
    }
}

static void failing_storage_is_reported_and_nothing_passes(void **state) {
    boot_link_and_pair();
    publish(ROOST_CONFIRM);
    world.writes_fail = true;
    assert_int_equal(reply(204, ""), ROOST_LISTENING);
    assert_int_equal(poll_node(), ROOST_ERROR_STORAGE);
    unsigned frames = radio.frames_sent;
    radio.link.state->own.reserved = 0;
    world.now += 3000;
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_int_equal(poll_node(), ROOST_ERROR_STORAGE);
    for (int polls = 0; polls < 50 && radio.frames_sent == frames; polls++) {
        world.now += world.wait_ms;
        poll_node();
    }
    assert_blob(radio.flight, radio.hello);
    assert_int_equal(negotiate(), ROOST_ERROR_STORAGE);
    assert_int_equal(poll_node(), ROOST_PAUSED);
    world.writes_fail = false;
    assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    assert_int_equal(negotiate(), ROOST_LINKED);
}

static void a_counter_near_its_end_brings_a_new_key_and_never_wraps(void **state) {
    boot_link_and_pair();
    publish(ROOST_CONFIRM);
    radio.link.state->own.sequence = UINT32_MAX - 1;
    unsigned frames = radio.frames_sent;
    assert_true(gets_through(record_ping()));
    assert_int_equal(radio.last_counter, UINT32_MAX - 1);
    assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    assert_int_equal(radio.frames_sent, frames + 1);
    while (wait_and_poll() == ROOST_LISTENING) {
    }
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_int_equal(negotiate(), ROOST_LINKED);

    assert_int_equal(wait_and_poll(), ROOST_LISTENING);
    radio.counter = UINT32_MAX;
    assert_int_equal(reply(204, ""), ROOST_LISTENING);
    radio.counter = UINT32_MAX - 1;
    assert_int_equal(reply(204, ""), ROOST_ACCEPTED);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    assert_int_equal(negotiate(), ROOST_LINKED);
}

static void only_whole_datagrams_with_the_right_checksum_arrive(void **state) {
    pair_at(ROOST_LEVEL_NONE);
    publish(ROOST_CONFIRM);
    blob datagram = answer(ACK, 204, "", (blob){.size = 250});
    transmit(datagram, false);
    const frame last = record();
    const frame middle = record();
    const frame first = record();
    frame changed = middle;
    changed.data[50] ^= 1;
    frame other_tag = middle;
    other_tag.data[12] ^= 1;
    frame too_long = last;
    too_long.size++;
    const frame *failures[][3] = {{&first, &last, &last},
                                  {&last, &last, &first},
                                  {&first, &changed, &last},
                                  {&first, &other_tag, &last},
                                  {&first, &middle, &too_long}};
    for (size_t i = 0; i < 15; i++) {
        assert_int_equal(play(*failures[i / 3][i % 3]), ROOST_LISTENING);
    }
    assert_int_equal(deliver(answer(ACK, 204, "", (blob){.size = RST_INCOMING_ROOM})), ROOST_LISTENING);
    play(first);
    play(middle);
    play(middle);
    assert_int_equal(play(last), ROOST_ACCEPTED);
}

#define RADIO_TEST(name) cmocka_unit_test_setup(name, radio_world)

int main(void) {
    const struct CMUnitTest tests[] = {
        RADIO_TEST(every_level_carries_every_size_with_either_aes),
        RADIO_TEST(the_smallest_signed_reading_fills_one_frame_by_default),
        RADIO_TEST(a_changed_frame_is_dropped_and_moves_no_counter),
        RADIO_TEST(a_frame_below_the_links_level_is_dropped),
        RADIO_TEST(a_replayed_frame_is_dropped_also_after_a_reboot),
        RADIO_TEST(a_stored_key_serves_only_what_it_was_made_for),
        RADIO_TEST(a_power_cut_at_any_byte_neither_repeats_a_counter_nor_admits_a_replay),
        RADIO_TEST(failing_storage_is_reported_and_nothing_passes),
        RADIO_TEST(a_counter_near_its_end_brings_a_new_key_and_never_wraps),
        RADIO_TEST(only_whole_datagrams_with_the_right_checksum_arrive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
