/* One device of the protocol's vectors, whose fields CMake passes as arguments, each after a "=". */
#include "record.h"
#include "world.h"

#include <stdio.h>

enum {
    CURVE = 1,
    PRIVATE_KEY,
    P,
    O,
    IDENTITY,
    REGISTRATION,
    TO_BE_SIGNED,
    HANDLE,
    DATAGRAM,
    ARGUMENTS
};

static char **arguments;

static const char *field(int index) {
    return arguments[index] + 1;
}

static void reproduce(const roost_crypto_ops *crypto) {
    new_world(crypto);
    blob other = hex(field(O));
    world.fixed_key = hex(field(PRIVATE_KEY));
    world.handle = field(HANDLE);
    world.config.query = "lt=3600";
    world.config.other = other.data;
    world.config.other_size = other.size;
    boot_and_pair();
    blob key;
    key.size = roost_public_key(world.node, key.data);
    assert_blob(key, hex(field(P)));
    assert_string_equal(own_identity(), field(IDENTITY));
    assert_blob(world.request.envelope, hex(field(REGISTRATION)));

    while (world.node->sequence < 298) {
        assert_int_equal(rst_next_number(world.node), ROOST_OK);
    }
    assert_int_equal(publish(0), ROOST_LISTENING);
    assert_int_equal(reply(204, ""), ROOST_ACCEPTED);
    world.node->message_id = 0x1233;
    assert_int_equal(publish(0), ROOST_SENT);
    assert_blob(world.last_signed, hex(field(TO_BE_SIGNED)));
    assert_blob(world.request.datagram, hex(field(DATAGRAM)));
}

static void each_library_for_the_curve_gives_exactly_these_bytes(void **state) {
    if (strcmp(field(CURVE), "Ed25519") == 0) {
        reproduce(&roost_sodium);
    } else {
        reproduce(&roost_bearssl);
        reproduce(&roost_psa);
    }
}

int main(int count, char **values) {
    if (count != ARGUMENTS) {
        puts("ROOST_SHARED is not set, so there are no vectors");
        return 1;
    }
    arguments = values;
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_library_for_the_curve_gives_exactly_these_bytes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
