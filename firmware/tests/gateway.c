/* The gateway's side of the bytes, written without the library's own helpers. It checks every request's signature. */
#include "node.h"
#include "world.h"

#include <stdio.h>

static bool is_ed25519(void) {
    return world.ops.signing_type == ROOST_KEY_ED25519;
}

static const char *protected_header(void) {
    return is_ed25519() ? "43a10127" : "43a10126";
}

void use_gateway_key(uint8_t seed_byte) {
    uint8_t record[ROOST_KEY_RECORD_SIZE] = {0};
    uint8_t point[64];
    memset(record, seed_byte, 32);
    assert_true(world.ops.open(&world.gateway_keys, world.ops.signing_type, record, &world.gateway_key));
    assert_true(world.ops.public_key(&world.gateway_keys, world.gateway_key, point));
    blob *key = &world.gateway_public_key;
    *key = hex(is_ed25519() ? "a3 0101 2006 215820" : "a4 0102 2001 215820");
    append(key, point, 32);
    if (!is_ed25519()) {
        append_hex(key, "225820");
        append(key, point + 32, 32);
    }
    assert_true(world.ops.sha256(&world.gateway_keys, key->data, key->size, world.gateway_identity));
}

static blob to_be_signed(const char *target, uint64_t number, const blob *payload) {
    blob aad = hex("84 66726f6f737431 50");
    append_hex(&aad, own_identity());
    append_string(&aad, 3, target, strlen(target));
    append_head(&aad, 0, number);
    blob result = hex("84 6a5369676e617475726531");
    append_hex(&result, protected_header());
    append_string(&result, 2, aad.data, aad.size);
    append_string(&result, 2, payload->data, payload->size);
    return result;
}

static void open_envelope(request *got) {
    bool registration = strncmp(got->route, "/rd", 3) == 0;
    blob start = hex(registration ? "d284" : "84");
    append_hex(&start, protected_header());
    append_hex(&start, "a106");
    assert_memory_equal(got->envelope.data, start.data, start.size);
    const uint8_t *at = got->envelope.data + start.size;
    got->partial_iv_size = *at++ & 15;
    uint64_t number = 0;
    for (size_t i = 0; i < got->partial_iv_size; i++) {
        number = number << 8 | *at++;
    }
    got->number = !registration && got->partial_iv_size == 1 ? got->number + (uint8_t)(number - got->number) : number;
    at += *at == 0x59 ? 3 : *at == 0x58 ? 2 : 1;
    const uint8_t *signature = got->envelope.data + got->envelope.size - 64;
    got->payload.size = 0;
    append(&got->payload, at, (size_t)(signature - 2 - at));

    char target[sizeof got->route];
    (void)snprintf(target, sizeof target, "%s", got->route);
    if (strncmp(got->route, "/s/", 3) == 0) {
        const char *link = strrchr(got->route, '/') + 1;
        int topic = link[1] ? (link[0] - '0') * 10 + link[1] - '0' : link[0] - '0';
        (void)snprintf(target, sizeof target, "/ps/data/%s%s", own_identity(),
                       *link == 'c' ? "/_ask" : world.config.topics[topic].path);
    }
    blob expected = to_be_signed(target, got->number, &got->payload);
    uint8_t point[64];
    assert_true(world.ops.public_key(&world.keys, world.node->key, point));
    assert_true(
        world.ops.verify(&world.gateway_keys, world.ops.signing_type, point, expected.data, expected.size, signature));
}

void receive_request(const uint8_t *datagram, size_t size) {
    request *got = &world.request;
    got->datagram.size = 0;
    append(&got->datagram, datagram, size);
    if (datagram[1] == 0) {
        return;
    }
    got->type = datagram[0] >> 4 & 3;
    got->token_size = datagram[0] & 15;
    got->method = datagram[1];
    got->message_id = datagram[2] << 8 | datagram[3];
    got->route[0] = 0;
    got->block = -1;
    got->no_response = false;
    got->echo.size = got->request_tag.size = 0;
    const uint8_t *at = datagram + 4 + got->token_size;
    for (unsigned number = 0; *at != 0xff;) {
        unsigned head = *at++;
        unsigned delta = head >> 4 == 13 ? 13U + *at++ : head >> 4;
        unsigned length = (head & 15) == 13 ? 13U + *at++ : head & 15;
        number += delta;
        if (number == 11 || number == 15) {
            size_t used = strlen(got->route);
            (void)snprintf(got->route + used, sizeof got->route - used, "%s%.*s",
                           number == 11 ? "/"
                           : delta      ? "?"
                                        : "&",
                           (int)length, (const char *)at);
        } else if (number == 27) {
            got->block = length == 2 ? at[0] << 8 | at[1] : at[0];
        } else if (number == 252 || number == 292) {
            append(number == 252 ? &got->echo : &got->request_tag, at, length);
        } else {
            assert_true(number == 258 && length == 1 && *at == 26);
            got->no_response = true;
        }
        at += length;
    }
    size_t offset = got->block < 0 ? 0 : (size_t)(got->block >> 4) * (16 << (got->block & 7));
    assert_true(offset <= got->envelope.size);
    got->envelope.size = offset;
    append(&got->envelope, at + 1, (size_t)(datagram + size - at - 1));
    got->whole = got->block < 0 || !(got->block & 8);
    /* An envelope's first member is a byte string, and a pack's is a map. */
    got->is_signed = !is_handshake() && !(got->is_protected && got->envelope.data[1] >> 5 == 5);
    if (got->whole && got->is_signed) {
        open_envelope(got);
    }
    assert_true(!world.config.channel || got->is_protected || is_handshake());
}

blob answer(unsigned type, unsigned code, const char *options, blob payload) {
    blob result = {0};
    append(&result, world.request.datagram.data, 4 + world.request.token_size);
    result.data[0] = 0x40 | type << 4 | world.request.token_size;
    result.data[1] = code / 100 << 5 | code % 100;
    result.data[2] ^= type == ACK ? 0 : 0x55;
    append_hex(&result, options);
    if (payload.size > 0) {
        append_hex(&result, "ff");
        append(&result, payload.data, payload.size);
    }
    return result;
}

roost_status deliver_as_it_is(blob datagram) {
    world.inbox = datagram;
    return poll_node();
}

roost_status deliver(blob datagram) {
    return deliver_as_it_is(protect(datagram, ""));
}

roost_status reply(unsigned code, const char *options) {
    return deliver(answer(ACK, code, options, hex("")));
}

roost_status reset(void) {
    blob datagram = hex("7000");
    append(&datagram, world.request.datagram.data + 2, 2);
    return deliver(datagram);
}

static blob sign(const blob *unprotected, const char *target, uint64_t number, const blob *payload) {
    blob signed_bytes = to_be_signed(target, number, payload);
    uint8_t signature[64];
    assert_true(
        world.ops.sign(&world.gateway_keys, world.gateway_key, signed_bytes.data, signed_bytes.size, signature));
    blob result = hex("d284");
    append_hex(&result, protected_header());
    append(&result, unprotected->data, unprotected->size);
    append_string(&result, 2, payload->data, payload->size);
    append_string(&result, 2, signature, sizeof signature);
    return result;
}

blob pairing_payload(void) {
    blob payload = hex("a201");
    append_string(&payload, 2, world.gateway_public_key.data, world.gateway_public_key.size);
    append_hex(&payload, "02");
    append_head(&payload, 0, GATEWAY_TIME);
    return payload;
}

blob sign_pairing(blob payload, uint64_t number) {
    char target[32];
    (void)snprintf(target, sizeof target, "/rd/%s", world.handle);
    blob unprotected = hex("a0");
    return sign(&unprotected, target, number, &payload);
}

blob pairing_answer(blob envelope) {
    blob result = answer(ACK, 201, "827264", hex(""));
    append_string(&result, 0, world.handle, strlen(world.handle));
    append_hex(&result, "4112 ff");
    append(&result, envelope.data, envelope.size);
    return result;
}

roost_status accept_registration(void) {
    assert_memory_equal(world.request.route, "/rd", 3);
    return deliver(pairing_answer(sign_pairing(pairing_payload(), world.request.number)));
}

blob command_payload(const char *name, unsigned members, const char *rest) {
    blob payload = {0};
    append_head(&payload, 5, 4 + members);
    append_hex(&payload, "01");
    append_head(&payload, 0, world.request.number);
    append_hex(&payload, "02 1a6b2e22bc 03 1a6b2e30cc 04");
    append_string(&payload, 3, name, strlen(name));
    append_hex(&payload, rest);
    return payload;
}

blob sign_command(uint64_t id, blob payload) {
    char target[64];
    (void)snprintf(target, sizeof target, "/ps/data/%s/_command", own_identity());
    blob unprotected = hex("a106 47");
    for (int shift = 48; shift >= 0; shift -= 8) {
        append(&unprotected, &(uint8_t){id >> shift}, 1);
    }
    return sign(&unprotected, target, id, &payload);
}

blob command_answer(blob envelope) {
    return answer(ACK, 204, "c112", envelope);
}

roost_status give_command(uint64_t id, const char *name, unsigned members, const char *rest) {
    return deliver(command_answer(sign_command(id, command_payload(name, members, rest))));
}
