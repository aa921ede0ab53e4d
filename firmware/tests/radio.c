#include "radio.h"

#include <mbedtls/aes.h>
#include <mbedtls/ccm.h>
#include <sodium.h>
#include <stdlib.h>

radio_state radio;

static struct {
    uint8_t address[8];
    roost_key ephemeral;
    blob datagram;
    size_t size;
    unsigned tag, checksum;
    bool counted;
} state;

static void encrypt_block(void *context, const uint8_t *key, uint8_t *block) {
    mbedtls_aes_context aes;
    mbedtls_aes_init(&aes);
    assert_true(mbedtls_aes_setkey_enc(&aes, key, 128) == 0 &&
                mbedtls_aes_crypt_ecb(&aes, MBEDTLS_AES_ENCRYPT, block, block) == 0);
}

const roost_aes hardware_aes = {.encrypt = encrypt_block};

static void append_number(blob *to, unsigned size, uint32_t value) {
    while (size--) {
        append(to, &(uint8_t){value >> 8 * size}, 1);
    }
}

static size_t mic_size(unsigned level) {
    return (size_t[]){0, 4, 8, 16}[level % 4];
}

/* By Mbed TLS, where the library has BearSSL. */
static void secure(bool encrypt, const uint8_t *sender, uint8_t *bytes, size_t size) {
    unsigned level = bytes[9];
    uint8_t nonce[13] = {[8] = bytes[13], bytes[12], bytes[11], bytes[10], level};
    memcpy(nonce, sender, 8);
    size_t open = level < 4 ? size : 14;
    mbedtls_ccm_context ccm;
    mbedtls_ccm_init(&ccm);
    assert_int_equal(mbedtls_ccm_setkey(&ccm, MBEDTLS_CIPHER_ID_AES, radio.key, 128), 0);
    uint8_t *data = bytes + open;
    int result = encrypt ? mbedtls_ccm_star_encrypt_and_tag(&ccm, size - open, nonce, 13, bytes, open, data, data,
                                                            bytes + size, mic_size(level))
                         : mbedtls_ccm_star_auth_decrypt(&ccm, size - open, nonce, 13, bytes, open, data, data,
                                                         bytes + size, mic_size(level));
    mbedtls_ccm_free(&ccm);
    assert_int_equal(result, 0);
}

static unsigned udp_checksum(const blob *datagram, bool handshake) {
    blob summed = hex("fe80 00ff fe00 0000 fe80 0011");
    if (handshake) {
        append(&summed, state.address, 8);
        summed.data[12] ^= 2;
    }
    append_hex(&summed, handshake ? "f0bf f0bf" : "00ff fe00 0a0b f0b0 1633");
    append_number(&summed, 4, (8 + datagram->size) * 0x10001);
    uint32_t sum = 0;
    for (size_t i = 0; i < summed.size + datagram->size; i++) {
        sum += (i < summed.size ? summed.data[i] : datagram->data[i - summed.size]) << (i % 2 ? 0 : 8);
        sum = (sum & 0xffff) + (sum >> 16);
    }
    return sum == 0xffff ? sum : 0xffff - sum;
}

static void reassemble(const uint8_t *at, const uint8_t *end, bool handshake) {
    blob header = hex(handshake ? "7e33 f3ff" : "7e33 f2b01633");
    bool whole = *at == 0x7e;
    size_t size = ((at[0] & 7) << 8 | at[1]) - 48;
    unsigned tag = at[2] << 8 | at[3];
    if (*at >> 3 == 0x1c) {
        assert_true(size == state.size && tag == state.tag && at[4] * (size_t)8 == 48 + state.datagram.size);
        at += 5;
    } else {
        assert_true(whole || *at >> 3 == 0x18);
        at += whole ? 0 : 4;
        assert_memory_equal(at, header.data, header.size);
        at += header.size + 2;
        state.checksum = at[-2] << 8 | at[-1];
        state.size = whole ? (size_t)(end - at) : size;
        state.tag = tag;
        state.datagram.size = 0;
    }
    append(&state.datagram, at, (size_t)(end - at));
    if (state.datagram.size < state.size) {
        return;
    }
    assert_true(state.datagram.size == state.size && state.checksum == udp_checksum(&state.datagram, handshake));
    if (!handshake) {
        world.transport.send(NULL, state.datagram.data, state.size);
        return;
    }
    radio.flights_sent++;
    radio.flight = state.datagram;
    if (radio.flight.data[1] == 0x10) {
        radio.hello = radio.flight;
    }
}

/* Every frame must be sound, and its counter new. */
static void hear(void *context, const uint8_t *sent, size_t size) {
    uint8_t bytes[ROOST_FRAME_MAX];
    assert_in_range(size, 15, sizeof bytes);
    memcpy(bytes, sent, size);
    memcpy(radio.last_frame.data, sent, radio.last_frame.size = size);
    radio.frames_sent++;
    assert_memory_equal(bytes + 3, "\x53\x52\0\0", 4);
    if (bytes[1] == 0xd8) {
        assert_int_equal(bytes[0], 0x41);
        for (size_t i = 0; i < 8; i++) {
            state.address[i] = bytes[14 - i];
        }
        reassemble(bytes + 15, bytes + size, true);
        return;
    }
    assert_true(bytes[0] == (radio.level ? 0x49 : 0x41) && bytes[1] == 0x98 &&
                (bytes[8] << 8 | bytes[7]) == SHORT_ADDRESS);
    if (radio.level > 0) {
        uint32_t counter = (uint32_t)bytes[13] << 24 | bytes[12] << 16 | bytes[11] << 8 | bytes[10];
        assert_true(bytes[9] == radio.level && counter != UINT32_MAX &&
                    (!state.counted || counter > radio.last_counter));
        radio.last_counter = counter;
        state.counted = true;
        size -= mic_size(radio.level);
        secure(false, state.address, bytes, size);
    }
    reassemble(bytes + (radio.level ? 14 : 9), bytes + size, false);
}

static size_t room(bool handshake) {
    return ROOST_FRAME_MAX - radio.shorter_by - (handshake ? 15 : radio.level ? 14 + mic_size(radio.level) : 9);
}

void transmit_frame(blob payload, bool handshake) {
    bool secured = !handshake && radio.level > 0;
    blob bytes = hex(handshake ? "419c 00 5352" : secured ? "6998 00 5352 0b0a" : "4198 00 5352 0b0a");
    for (size_t i = 0; handshake && i < 8; i++) {
        append(&bytes, &state.address[7 - i], 1);
    }
    append_hex(&bytes, "0000");
    if (secured) {
        append_number(&bytes, 1, radio.level);
        append_number(&bytes, 4, __builtin_bswap32(radio.counter++));
    }
    append(&bytes, payload.data, payload.size < room(handshake) ? payload.size : room(handshake));
    if (secured) {
        secure(true, (const uint8_t *)"\x02ROOST\0", bytes.data, bytes.size);
        bytes.size += mic_size(radio.level);
    }
    frame *next = &radio.queue[radio.queued++ % FRAMES_MAX];
    memcpy(next->data, bytes.data, next->size = bytes.size);
}

static blob compress(const blob *datagram, bool handshake) {
    blob payload = hex(handshake ? "7e33 f3ff" : "7e33 f11633b0");
    append_number(&payload, 2, udp_checksum(datagram, handshake));
    append(&payload, datagram->data, datagram->size);
    return payload;
}

void transmit(blob datagram, bool handshake) {
    static unsigned tag;
    blob whole = compress(&datagram, handshake);
    if (whole.size <= room(handshake)) {
        transmit_frame(whole, handshake);
        return;
    }
    tag++;
    for (size_t sent = 0, part; sent < datagram.size; sent += part) {
        blob payload = {0};
        append_number(&payload, 2, (sent ? 0xe000 : 0xc000) + 48 + datagram.size);
        append_number(&payload, 2, tag);
        append_number(&payload, sent > 0, (48 + sent) / 8);
        append(&payload, whole.data, sent ? 0 : whole.size - datagram.size);
        part = (room(handshake) - payload.size) / 8 * 8;
        part = part < datagram.size - sent ? part : datagram.size - sent;
        append(&payload, datagram.data + sent, part);
        transmit_frame(payload, handshake);
    }
}

static size_t give(void *context, uint8_t *bytes, size_t capacity) {
    if (world.inbox.size > 0) {
        transmit(world.inbox, false);
        world.inbox.size = 0;
    }
    if (radio.taken == radio.queued) {
        return 0;
    }
    const frame *next = &radio.queue[radio.taken++ % FRAMES_MAX];
    assert_true(next->size <= capacity);
    memcpy(bytes, next->data, next->size);
    return next->size;
}

static roost_status poll_link(uint32_t *wait_ms) {
    return roost_link_poll(&radio.link, wait_ms);
}

void new_radio_world(const roost_crypto_ops *crypto) {
    static const roost_transport air = {.send = hear, .receive = give};
    new_channel_world(crypto);
    memset(&radio, 0, sizeof radio);
    memset(&state, 0, sizeof state);
    world.config.channel = NULL;
    world.config.transport = &radio.link.transport;
    world.poll = poll_link;
    radio.storage = world.storage;
    radio.storage.context = world.link_flash;
    radio.config = (roost_link_config){.radio = &air, .storage = &radio.storage};
    radio.memory_size = 2000;
}

/* Its memory is of the exact size, for ASan to guard, and misaligned. */
roost_status boot_with_link(void) {
    static uint8_t *memory;
    free(memory);
    memory = malloc(radio.memory_size + 1);
    memset(memory, 0xa5, radio.memory_size + 1);
    radio.taken = radio.queued;
    world.inbox.size = 0;
    assert_int_equal(boot(), ROOST_OK);
    return roost_link_start(&radio.link, &radio.config, world.node, memory + 1, radio.memory_size);
}

static unsigned highest_bit(const uint8_t *field) {
    return 1U << (31 - __builtin_clz(field[0] << 8 | field[1]));
}

static void append_message(blob *to, unsigned type, const void *body, size_t size) {
    append_number(to, 3, 0x10000 | type << 12 | size);
    append(to, body, size);
}

blob flight_2(void) {
    assert_int_equal(radio.hello.size, 28);
    assert_memory_equal(radio.hello.data, "\x01\x10\x19\xff\xfe", 5);
    unsigned exchange = highest_bit(radio.hello.data + 23);
    blob flight = hex("012019 0000");
    append(&flight, radio.hello.data + 5, 1);
    append_hex(&flight, "77 000102030405060708090a0b0c0d0e0f");
    append_number(&flight, 2, exchange);
    append_number(&flight, 2, highest_bit(radio.hello.data + 25));
    append_number(&flight, 1, 1);
    /* Always the same, as in a recording that is played again. No one can decrypt for this modulus. */
    static const uint8_t seed[ROOST_SEED_SIZE] = {9};
    uint8_t share[RST_MODULUS_SIZE];
    memset(share, exchange < 0x100 ? 0xc5 : 4, sizeof share);
    assert_true(exchange < 0x100 ||
                world.session.ephemeral(&world.gateway_keys, seed, &state.ephemeral, share + (exchange == 0x100)));
    append_message(&flight, 3, share, exchange < 0x100 ? sizeof share : exchange == 0x100 ? 65 : 32);
    return flight;
}

/* Takes in one message, and returns the next. */
static const uint8_t *absorb(uint8_t *transcript, const uint8_t *message) {
    size_t size = 3 + ((message[1] & 15) << 8 | message[2]);
    crypto_hash_sha256_state hash;
    crypto_hash_sha256_init(&hash);
    crypto_hash_sha256_update(&hash, transcript, 32);
    crypto_hash_sha256_update(&hash, message, size);
    crypto_hash_sha256_final(&hash, transcript);
    return message + size;
}

static blob labelled(const char *label, const uint8_t *transcript) {
    blob result = text(label);
    append(&result, transcript, 32);
    return result;
}

static void derive(const uint8_t *master, const char *label, const uint8_t *transcript, uint8_t *digest) {
    blob info = labelled(label, transcript);
    append_number(&info, 1, 1);
    crypto_auth_hmacsha256(digest, info.data, info.size, master);
}

static void say(blob *flight, uint8_t *transcript, unsigned type, const void *body, size_t size) {
    append_message(flight, type, body, size);
    absorb(transcript, flight->data + flight->size - 3 - size);
}

/* With RSA, the secret is the first of the node's last two draws. */
static void find_secret(const uint8_t *exchange, uint8_t *secret) {
    if (exchange[1] == 0x31) {
        randombytes_buf_deterministic(secret, 32, (uint8_t[randombytes_SEEDBYTES]){world.draws - 1});
    } else {
        assert_true(world.session.agree(&world.gateway_keys, state.ephemeral, exchange + 3 + exchange[2] % 2,
                                        exchange[2] & ~1U, secret));
    }
}

blob flight_4(const blob *second) {
    uint8_t transcript[32];
    uint8_t master[32];
    uint8_t bytes[64];
    blob start = text("roost1 link\x52\x53");
    append(&start, state.address, 8);
    crypto_hash_sha256(transcript, start.data, start.size);
    absorb(transcript, radio.hello.data);
    absorb(transcript, absorb(transcript, second->data));
    const uint8_t *at = radio.flight.data;
    while (at[1] >> 4 < 8) {
        at = absorb(transcript, at);
    }
    blob signed_bytes = labelled("roost1 link initiator", transcript);
    assert_true(world.ops.public_key(&world.keys, world.node->key, bytes));
    if (!world.ops.verify(&world.gateway_keys, world.ops.signing_type, bytes, signed_bytes.data, signed_bytes.size,
                          at + 3)) {
        blob alert = hex("01f002");
        append(&alert, (uint8_t[]){radio.hello.data[5], 2}, 2);
        return alert;
    }
    at = absorb(transcript, at);
    find_secret(radio.flight.data, bytes);
    crypto_auth_hmacsha256(master, bytes, 32, transcript);
    derive(master, "initiator", transcript, bytes);
    assert_memory_equal(at + 3, bytes, 16);
    assert_ptr_equal(absorb(transcript, at), radio.flight.data + radio.flight.size);

    blob flight = {0};
    say(&flight, transcript, 9, "\x0a\x0b", 2);
    say(&flight, transcript, 4, world.gateway_public_key.data, world.gateway_public_key.size);
    signed_bytes = labelled("roost1 link responder", transcript);
    assert_true(world.ops.sign(&world.gateway_keys, world.gateway_key, signed_bytes.data, signed_bytes.size, bytes));
    say(&flight, transcript, 8, bytes, 64);
    derive(master, "responder", transcript, bytes);
    say(&flight, transcript, 10, bytes, 16);
    derive(master, "link key", transcript, bytes);
    /* Under a key that comes again, a counter must still rise. */
    if (memcmp(radio.key, bytes, 16) != 0) {
        memcpy(radio.key, bytes, 16);
        radio.level = (unsigned[]){0, 4, 1, 5, 2, 6, 3, 7}[__builtin_ctz(second->data[26])];
        radio.counter = state.counted = 0;
    }
    return flight;
}

roost_status deliver_flight(blob flight) {
    transmit(flight, true);
    return poll_node();
}

roost_status negotiate(void) {
    blob second = flight_2();
    assert_int_equal(deliver_flight(second), ROOST_LISTENING);
    return deliver_flight(flight_4(&second));
}

void boot_link_and_pair(void) {
    unsigned flights = radio.flights_sent;
    assert_int_equal(boot_with_link(), ROOST_OK);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    if (radio.flights_sent > flights) {
        assert_int_equal(negotiate(), ROOST_LINKED);
        assert_int_equal(poll_node(), ROOST_LISTENING);
    }
    assert_int_equal(accept_registration(), ROOST_PAIRED);
}
