/* The gateway's side of EDHOC and OSCORE, written without the library's own helpers. */
#include "world.h"

#include <sodium.h>

static struct {
    blob key;
    blob transcript;
    blob keystream_key;
    blob keystream_transcript;
    blob key_3; /* kept, so that message_3 can come again */
    blob transcript_3;
    roost_key ephemeral;
    blob public_key;
    blob own_id;
    blob node_id;
    blob node_key;
    blob own_key;
    blob common_iv;
    blob request_iv;
} state;

static blob part(const blob *whole, size_t start, size_t size) {
    blob result = {0};
    assert_true(start + size <= whole->size);
    append(&result, whole->data + start, size);
    return result;
}

static void append_bytes(blob *to, const blob *bytes) {
    append_string(to, 2, bytes->data, bytes->size);
}

static blob hash(const blob *data) {
    blob digest = {.size = 32};
    crypto_hash_sha256(digest.data, data->data, data->size);
    return digest;
}

static blob hmac(const blob *key, const blob *data) {
    blob digest = {.size = 32};
    crypto_auth_hmacsha256_state mac;
    crypto_auth_hmacsha256_init(&mac, key->data, key->size);
    crypto_auth_hmacsha256_update(&mac, data->data, data->size);
    crypto_auth_hmacsha256_final(&mac, digest.data);
    return digest;
}

static blob expand(const blob *key, const blob *info, size_t size) {
    blob output = {0};
    blob block = {0};
    for (uint8_t counter = 1; output.size < size; counter++) {
        append(&block, info->data, info->size);
        append(&block, &counter, 1);
        block = hmac(key, &block);
        append(&output, block.data, block.size);
    }
    output.size = size;
    return output;
}

static blob kdf(const blob *key, unsigned label, const blob *context, size_t size) {
    blob info = {0};
    append_head(&info, 0, label);
    append_bytes(&info, context);
    append_head(&info, 0, size);
    return expand(key, &info, size);
}

static void mix(blob salt, roost_key own, const uint8_t *peer, size_t size) {
    blob secret = {.size = 32};
    assert_true(world.session.agree(&world.gateway_keys, own, peer, size, secret.data));
    state.key = hmac(&salt, &secret);
}

/* Appends the tag, or checks and drops it. */
static void ccm(bool encrypt, const blob *key, const blob *nonce, const blob *external, blob *data) {
    blob aad = hex("83 68456e637279707430 40");
    append_bytes(&aad, external);
    size_t size = encrypt ? data->size : data->size - 8;
    assert_true(size + 8 <= sizeof data->data);
    assert_true(roost_bearssl_session.ccm(NULL, encrypt, key->data, nonce->data, aad.data, aad.size, data->data, size));
    data->size = encrypt ? size + 8 : size;
}

static void edhoc_ccm(bool encrypt, unsigned label, blob *data) {
    blob key = kdf(&state.key, label, &state.transcript, 16);
    blob nonce = kdf(&state.key, label + 1, &state.transcript, 13);
    ccm(encrypt, &key, &nonce, &state.transcript, data);
}

/* Appends the MAC to the identifiers, and then the EAD, and moves the transcript on. */
static void prove(unsigned label, blob *plaintext, const blob *credential, const char *ead) {
    blob context = *plaintext;
    append_bytes(&context, &state.transcript);
    append(&context, credential->data, credential->size);
    append_hex(&context, ead);
    blob mac = kdf(&state.key, label, &context, 8);
    append_bytes(plaintext, &mac);
    append_hex(plaintext, ead);
    blob hashed = {0};
    append_bytes(&hashed, &state.transcript);
    append(&hashed, plaintext->data, plaintext->size);
    append(&hashed, credential->data, credential->size);
    state.transcript = hash(&hashed);
}

static blob identifier(const uint8_t *encoded) {
    blob id = {0};
    bool string = *encoded >> 5 == 2;
    append(&id, encoded + string, string ? *encoded & 31 : 1);
    return id;
}

bool is_handshake(void) {
    return strcmp(world.request.route, "/.well-known/edhoc") == 0;
}

blob gateway_credential(void) {
    blob credential = hex("a1 08 a1 01 a5 0102 0250");
    append(&credential, world.gateway_identity, 16);
    append(&credential, world.gateway_public_key.data + 3, world.gateway_public_key.size - 3);
    return credential;
}

blob plaintext_2(const char *connection, blob credential, const char *ead) {
    const blob *posted = &world.request.envelope;
    assert_true(is_handshake() && posted->data[posted->size - 1] == 15);
    assert_blob(part(posted, 0, 5), hex("f5 03 02 5820"));
    const uint8_t *node_ephemeral = posted->data + 5;
    state.node_id = identifier(node_ephemeral + 32);
    blob message_1 = part(posted, 1, posted->size - 1);

    /* Always the same, as in a recording that is played again. */
    static const uint8_t seed[ROOST_SEED_SIZE] = {9};
    assert_true(world.session.ephemeral(&world.gateway_keys, seed, &state.ephemeral, state.public_key.data));
    state.public_key.size = 32;
    blob hashed = {0};
    append_bytes(&hashed, &state.public_key);
    state.transcript = hash(&message_1);
    append_bytes(&hashed, &state.transcript);
    state.keystream_transcript = state.transcript = hash(&hashed);
    mix(state.transcript, state.ephemeral, node_ephemeral, 32);
    state.keystream_key = state.key;
    mix(kdf(&state.key, 1, &state.transcript, 32), world.gateway_key, node_ephemeral, 32);

    blob plaintext = hex(connection);
    state.own_id = identifier(plaintext.data);
    append_hex(&plaintext, "a1 0e");
    append(&plaintext, credential.data, credential.size);
    prove(2, &plaintext, &credential, ead);
    state.key_3 = state.key;
    state.transcript_3 = state.transcript;
    return plaintext;
}

blob message_2(blob plaintext) {
    blob keystream = kdf(&state.keystream_key, 0, &state.keystream_transcript, plaintext.size);
    blob content = state.public_key;
    for (size_t i = 0; i < plaintext.size; i++) {
        append(&content, &(uint8_t){plaintext.data[i] ^ keystream.data[i]}, 1);
    }
    blob message = {0};
    append_bytes(&message, &content);
    return message;
}

static blob oscore_parameter(const blob *master, const blob *id, const char *rest, size_t size) {
    blob info = hex("85");
    append_bytes(&info, id);
    append_hex(&info, rest);
    return expand(master, &info, size);
}

static void derive_oscore(void) {
    const blob nothing = {0};
    blob key = kdf(&state.key, 7, &state.transcript, 32);
    key = kdf(&key, 10, &nothing, 32);
    blob secret = kdf(&key, 0, &nothing, 16);
    blob salt = kdf(&key, 1, &nothing, 8);
    key = hmac(&salt, &secret);
    state.node_key = oscore_parameter(&key, &state.own_id, "f6 0a 634b6579 10", 16);
    state.own_key = oscore_parameter(&key, &state.node_id, "f6 0a 634b6579 10", 16);
    state.common_iv = oscore_parameter(&key, &nothing, "f6 0a 624956 0d", 13);
}

blob message_4(blob ead) {
    enum {
        CIPHERTEXT_3 = 98
    };
    const blob *posted = &world.request.envelope;
    assert_blob(identifier(posted->data), state.own_id);
    assert_blob(part(posted, posted->size - CIPHERTEXT_3 - 2, 2), hex("5862"));
    blob plaintext = part(posted, posted->size - CIPHERTEXT_3, CIPHERTEXT_3);
    state.key = state.key_3;
    state.transcript = state.transcript_3;
    edhoc_ccm(false, 3, &plaintext);

    blob expected = hex("a1 0e a1 08 a1 01");
    expected.size += roost_public_key(world.node, expected.data + expected.size);
    blob credential = part(&expected, 2, expected.size - 2);
    mix(kdf(&state.key, 5, &state.transcript, 32), state.ephemeral, credential.data + 12, 32);
    prove(6, &expected, &credential, "");
    assert_blob(plaintext, expected);

    derive_oscore();
    edhoc_ccm(true, 8, &ead);
    blob message = {0};
    append_bytes(&message, &ead);
    return message;
}

blob next_message(void) {
    return world.request.envelope.data[0] == 0xf5 ? message_2(plaintext_2("44 01020304", gateway_credential(), ""))
                                                  : message_4(hex(""));
}

roost_status answer_handshake(blob message) {
    return deliver(answer(ACK, 204, "c140", message));
}

roost_status shake_hands(void) {
    roost_status status = ROOST_LISTENING;
    while (status == ROOST_LISTENING) {
        status = world.request.whole ? answer_handshake(next_message()) : reply(231, "");
    }
    return status;
}

static void oscore_ccm(bool encrypt, const blob *sender, const blob *partial_iv, blob *data) {
    blob nonce = {.size = 13, .data = {sender->size}};
    memcpy(nonce.data + 8 - sender->size, sender->data, sender->size);
    memcpy(nonce.data + 13 - partial_iv->size, partial_iv->data, partial_iv->size);
    for (size_t i = 0; i < nonce.size; i++) {
        nonce.data[i] ^= state.common_iv.data[i];
    }
    blob external = hex("85 01 810a");
    append_bytes(&external, &state.own_id);
    append_bytes(&external, &state.request_iv);
    append_hex(&external, "40");
    ccm(encrypt, encrypt ? &state.own_key : &state.node_key, &nonce, &external, data);
}

blob unprotect(blob datagram) {
    size_t at = 4 + (datagram.data[0] & 15);
    if (datagram.data[1] == 0) {
        return datagram;
    }
    world.request.is_protected = datagram.data[at] >> 4 == 9;
    if (!world.request.is_protected) {
        return datagram;
    }
    blob option = part(&datagram, at + 1, datagram.data[at] & 15);
    size_t marker = at + 1 + option.size;
    assert_true(datagram.data[1] == 2 && option.data[0] >> 3 == 1 && datagram.data[marker] == 0xff);
    state.request_iv = part(&option, 1, option.data[0] & 7);
    assert_blob(part(&option, 1 + state.request_iv.size, option.size - 1 - state.request_iv.size), state.own_id);
    world.request.partial_iv = 0;
    for (size_t i = 0; i < state.request_iv.size; i++) {
        world.request.partial_iv = world.request.partial_iv << 8 | state.request_iv.data[i];
    }
    blob inner = part(&datagram, marker + 1, datagram.size - marker - 1);
    oscore_ccm(false, &state.own_id, &state.request_iv, &inner);
    datagram.size = at;
    datagram.data[1] = inner.data[0];
    append(&datagram, inner.data + 1, inner.size - 1);
    return datagram;
}

blob protect(blob datagram, const char *option) {
    enum {
        HEADER_AND_TOKEN = 8
    };
    if (!world.request.is_protected || datagram.size < HEADER_AND_TOKEN || datagram.data[1] == 0) {
        return datagram;
    }
    blob value = hex(option);
    blob inner = part(&datagram, 1, 1);
    append(&inner, datagram.data + HEADER_AND_TOKEN, datagram.size - HEADER_AND_TOKEN);
    size_t width = value.data[0] & 7;
    blob partial_iv = width > 0 && width < value.size ? part(&value, 1, width) : state.request_iv;
    oscore_ccm(true, width > 0 ? &state.node_id : &state.own_id, &partial_iv, &inner);
    datagram.size = HEADER_AND_TOKEN;
    datagram.data[1] = 0x44;
    append(&datagram, &(uint8_t){0x90 | value.size}, 1);
    append(&datagram, value.data, value.size);
    append_hex(&datagram, "ff");
    append(&datagram, inner.data, inner.size);
    return datagram;
}
