/* For libFuzzer, with inputs as splice.h has them.
 *
 * A splice into the payload is signed afterwards, as by a gateway gone wrong, and in a channel one into any layer but
 * the outermost is encrypted afterwards. Whatever arrives, the node must stay in
 * its memory, send only well-signed requests, believe nothing that is not signed, and publish again.
 */
#include "splice.h"

#include <stdlib.h>

enum {
    REGISTERING,
    CHALLENGED,
    UPLOADING,
    PUBLISHING,
    COMMAND,
    HANDOVER,
    MESSAGE_2,
    MESSAGE_4,
    SITUATIONS
};
enum {
    DATAGRAM,
    ENVELOPE,
    PAYLOAD,
    OUTERMOST
};

static blob arrange_handshake(int situation) {
    assert_int_equal(boot(), ROOST_OK);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    blob message = plaintext_2("44 01020304", gateway_credential(), "05 4100");
    if (situation == MESSAGE_2) {
        message = message_2(splice(PAYLOAD, message));
    } else {
        assert_int_equal(answer_handshake(message_2(message)), ROOST_LISTENING);
        message = message_4(splice(PAYLOAD, hex("05 4100")));
    }
    return answer(ACK, 204, "c140", splice(ENVELOPE, message));
}

static blob arrange(int situation) {
    if (situation >= MESSAGE_2) {
        return arrange_handshake(situation);
    }
    if (situation >= PUBLISHING) {
        boot_and_pair();
    } else {
        world.transport.max_datagram = situation == UPLOADING ? 80 : 0;
        assert_int_equal(boot(), ROOST_OK);
        if (world.config.channel) {
            assert_int_equal(poll_node(), ROOST_LISTENING);
            assert_int_equal(shake_hands(), ROOST_SECURED);
        }
    }
    if (situation >= COMMAND) {
        roost_ask(world.node);
    }
    assert_int_equal(publish(ROOST_CONFIRM), ROOST_LISTENING);
    switch (situation) {
    case REGISTERING:
        return pairing_answer(splice(ENVELOPE, sign_pairing(splice(PAYLOAD, pairing_payload()), world.request.number)));
    case CHALLENGED:
        return answer(CON, 401, "d8ef 0102030405060708", text("challenge: echo this"));
    case UPLOADING:
        return answer(ACK, 231, "d10e0a", hex(""));
    case PUBLISHING:
        return answer(ACK, 401, "d10105", text("stale: too old"));
    default: {
        blob payload = situation == COMMAND
                           ? command_payload("valve", 1, "05 f94d60")
                           : command_payload("roost-handover", 2, "0550 00112233445566778899aabbccddeeff 0663 613a31");
        return command_answer(splice(ENVELOPE, sign_command(1, splice(PAYLOAD, payload))));
    }
    }
}

static void must_publish_again(void) {
    roost_add_boolean(world.node, NULL, true);
    roost_send(world.node, 0, ROOST_CONFIRM);
    for (int step = 0; step < 100; step++) {
        roost_status status = roost_poll(world.node, &world.wait_ms);
        if (status == ROOST_ACCEPTED) {
            return;
        }
        if (status == ROOST_LISTENING && world.request.datagram.data[1] != 0) {
            blob payload = is_handshake() && world.request.whole ? next_message() : hex("");
            world.inbox = protect(answer(ACK, world.request.whole ? 204 : 231, "", payload), "");
        } else {
            world.now += world.wait_ms;
        }
    }
    abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    data = take_input(data, size);
    int situation = (data[0] & 0x3f) % SITUATIONS;
    if (situation >= MESSAGE_2 || data[0] & 0x40) {
        new_channel_world(&quick_p256);
        world.memory_size = data[0] & 0x80 ? 2000 : 1440;
    } else {
        new_world(&quick_crypto);
        world.memory_size = data[0] & 0x80 ? 1500 : 1040;
    }
    blob datagram = protect(splice(DATAGRAM, arrange(situation)), "0107");
    roost_status status = deliver_as_it_is(splice(OUTERMOST, datagram));
    bool signed_as_valid = !splices(PAYLOAD);
    if (status == ROOST_PAIRED && signed_as_valid) {
        assert_int_equal(roost_time(world.node), GATEWAY_TIME);
    }
    if (status == ROOST_COMMAND) {
        const roost_command *command = roost_current_command(world.node);
        assert_true(strlen(command->name) < 500 && command->id == 1);
        assert_true(command->type != ROOST_VALUE_TEXT || command->text[command->text_size] == 0);
        assert_true(!signed_as_valid || (strcmp(command->name, "valve") == 0 && command->number == 21.5));
        roost_finish_command(world.node, true, NULL);
    }
    /* In a channel, the node now rightly refuses this gateway. */
    if (status != ROOST_HANDED_OVER || !world.config.channel) {
        must_publish_again();
    }
    return 0;
}
