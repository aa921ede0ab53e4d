#include "world.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>

world_state world;

void append(blob *to, const void *data, size_t size) {
    assert_true(to->size + size <= sizeof to->data);
    memcpy(to->data + to->size, data, size);
    to->size += size;
}

void append_hex(blob *to, const char *digits) {
    size_t size;
    assert_int_equal(sodium_hex2bin(to->data + to->size, sizeof to->data - to->size, digits, strcspn(digits, "\""), " ",
                                    &size, NULL),
                     0);
    to->size += size;
}

void append_head(blob *to, unsigned major, uint64_t value) {
    unsigned info = value < 24 ? value : value <= 0xff ? 24 : value <= 0xffff ? 25 : value <= 0xffffffff ? 26 : 27;
    append(to, &(uint8_t){major << 5 | info}, 1);
    for (int left = info < 24 ? 0 : 1 << (info - 24); left > 0; left--) {
        append(to, &(uint8_t){value >> 8 * (left - 1)}, 1);
    }
}

void append_string(blob *to, unsigned major, const void *data, size_t size) {
    append_head(to, major, size);
    append(to, data, size);
}

blob hex(const char *digits) {
    blob result = {0};
    append_hex(&result, digits);
    return result;
}

blob text(const char *characters) {
    blob result = {0};
    append(&result, characters, strlen(characters));
    return result;
}

static bool quick_generate(void *context, roost_key_type type, const uint8_t *seed, uint8_t *record) {
    (void)context, (void)type;
    memcpy(record, seed, 32);
    return true;
}

static bool quick_open(void *context, roost_key_type type, const uint8_t *record, roost_key *key) {
    (void)type;
    memcpy(context, record, 32);
    *key = 1;
    return true;
}

static bool quick_public_key(void *context, roost_key key, uint8_t *public_key) {
    (void)key;
    memcpy(public_key, context, 32);
    memcpy(public_key + 32, context, 32);
    return true;
}

static bool quick_sign(void *context, roost_key key, const uint8_t *message, size_t size, uint8_t *signature) {
    (void)key;
    uint8_t tag[64];
    crypto_generichash(tag, sizeof tag, message, size, context, 32);
    memcpy(signature, tag, sizeof tag);
    return true;
}

static bool quick_verify(void *context, roost_key_type type, const uint8_t *public_key, const uint8_t *message,
                         size_t size, const uint8_t *signature) {
    (void)context, (void)type;
    uint8_t tag[64];
    crypto_generichash(tag, sizeof tag, message, size, public_key, 32);
    return memcmp(tag, signature, sizeof tag) == 0;
}

static bool quick_sha256(void *context, const uint8_t *message, size_t size, uint8_t *digest) {
    return roost_sodium.sha256(context, message, size, digest);
}

const roost_crypto_ops quick_crypto = {ROOST_KEY_ED25519, quick_generate, quick_open,  quick_public_key,
                                       quick_sign,        quick_verify,   quick_sha256};

const roost_crypto_ops quick_p256 = {ROOST_KEY_ES256, quick_generate, quick_open,  quick_public_key,
                                     quick_sign,      quick_verify,   quick_sha256};

static bool quick_ephemeral(void *context, const uint8_t *seed, roost_key *key, uint8_t *public_key) {
    uint8_t *secret = ((roost_bearssl_keys *)context)->ephemeral;
    memcpy(secret, seed, 32);
    *key = 2;
    memcpy(public_key, secret, 32);
    return world.ops.signing_type == ROOST_KEY_ED25519 || quick_public_key(secret, *key, public_key);
}

static bool quick_agree(void *context, roost_key key, const uint8_t *peer, size_t size, uint8_t *secret) {
    const uint8_t *own = key == 1 ? context : ((roost_bearssl_keys *)context)->ephemeral;
    for (size_t i = 0; i < 32; i++) {
        secret[i] = own[i] ^ peer[i];
    }
    return true;
}

static const roost_crypto_ops *real;

static bool spy_generate(void *context, roost_key_type type, const uint8_t *seed, uint8_t *record) {
    memcpy(record, world.fixed_key.data, world.fixed_key.size);
    return world.fixed_key.size > 0 || real->generate(context, type, seed, record);
}

static bool spy_sign(void *context, roost_key key, const uint8_t *message, size_t size, uint8_t *signature) {
    if (context == &world.keys) {
        world.last_signed.size = 0;
        append(&world.last_signed, message, size);
    }
    return real->sign(context, key, message, size, signature);
}

static uint8_t *bank_of(void *context, unsigned bank) {
    return (context ? world.link_flash : world.flash)[bank];
}

static bool flash_read(void *context, unsigned bank, size_t offset, uint8_t *data, size_t size) {
    assert_true(bank < 2 && offset + size <= world.storage.bank_size);
    memcpy(data, bank_of(context, bank) + offset, size);
    return !world.reads_fail;
}

static void change_flash(uint8_t *cells, const uint8_t *data, size_t size) {
    size_t done =
        world.bytes_until_cut >= 0 && (size_t)world.bytes_until_cut < size ? (size_t)world.bytes_until_cut : size;
    memcpy(cells, data, done);
    if (done == size) {
        world.bytes_until_cut -= world.bytes_until_cut >= 0 ? (long)size : 0;
        return;
    }
    size_t garbled = world.tear == TEAR_REST_GARBLED ? size - done : world.tear == TEAR_ONE_GARBLED;
    for (size_t i = done; i < done + garbled; i++) {
        uint8_t reached = (uint8_t)((i + done) * 167 + 13);
        cells[i] = (cells[i] & ~reached) | (data[i] & reached);
    }
    world.bytes_until_cut = -1;
    longjmp(world.power_cut, 1);
}

static bool flash_write(void *context, unsigned bank, size_t offset, const uint8_t *data, size_t size) {
    assert_true(bank < 2 && offset % ROOST_SLOT_SIZE == 0 && offset + size <= world.storage.bank_size);
    uint8_t blank[ROOST_SLOT_SIZE];
    memset(blank, world.erased, sizeof blank);
    assert_true(size == sizeof blank && memcmp(bank_of(context, bank) + offset, blank, size) == 0);
    world.writes++;
    if (!world.writes_vanish) {
        change_flash(bank_of(context, bank) + offset, data, size);
    }
    return !world.writes_fail;
}

static bool flash_erase(void *context, unsigned bank) {
    uint8_t blank[BANK];
    memset(blank, world.erased, sizeof blank);
    world.erases++;
    change_flash(bank_of(context, bank), blank, world.storage.bank_size);
    return true;
}

static uint32_t milliseconds(void *context) {
    (void)context;
    return world.now;
}

static bool fill(void *context, uint8_t *data, size_t size) {
    (void)context;
    uint8_t seed[randombytes_SEEDBYTES] = {(uint8_t)++world.draws};
    randombytes_buf_deterministic(data, size, seed);
    return true;
}

static void send_datagram(void *context, const uint8_t *datagram, size_t size) {
    (void)context;
    world.sent++;
    blob plain = {0};
    append(&plain, datagram, size);
    world.last_datagram = plain;
    if (world.config.channel) {
        plain = unprotect(plain);
    }
    receive_request(plain.data, plain.size);
}

static size_t receive_datagram(void *context, uint8_t *datagram, size_t capacity) {
    (void)context;
    size_t size = world.inbox.size < capacity ? world.inbox.size : capacity;
    memcpy(datagram, world.inbox.data, size);
    world.inbox.size = 0;
    return size;
}

static bool locate(void *context, const char *address) {
    (void)context;
    if (world.nothing_resolves || (address && strstr(address, "nowhere"))) {
        return false;
    }
    (void)snprintf(world.located, sizeof world.located, "%s", address ? address : "default");
    return true;
}

void new_world(const roost_crypto_ops *crypto) {
    static const roost_clock clock = {.milliseconds = milliseconds};
    static const roost_random random = {.fill = fill};
    static const roost_topic topics[] = {{"/temp", "rt=\"temperature\""}, {"/door/open", NULL}};
    assert_true(sodium_init() >= 0);
    free(world.memory);
    memset(&world, 0, sizeof world);
    real = crypto;
    world.ops = *crypto;
    world.ops.generate = spy_generate;
    world.ops.sign = spy_sign;
    world.crypto = (roost_crypto){.ops = &world.ops, .context = &world.keys};
    world.transport = (roost_transport){.send = send_datagram, .receive = receive_datagram, .locate = locate};
    world.storage = (roost_storage){.read = flash_read, .write = flash_write, .erase = flash_erase, .bank_size = BANK};
    world.config = (roost_config){.crypto = &world.crypto,
                                  .transport = &world.transport,
                                  .storage = &world.storage,
                                  .clock = &clock,
                                  .random = &random,
                                  .topics = topics,
                                  .topic_count = 1,
                                  .commands = true};
    world.memory_size = 1200;
    /* So that most tests see the clock wrap. */
    world.now = UINT32_MAX - 2295;
    world.erased = 0xff;
    memset(world.flash, world.erased, sizeof world.flash);
    memset(world.link_flash, world.erased, sizeof world.link_flash);
    world.bytes_until_cut = -1;
    world.handle = "a7Kp";
    if (crypto == &roost_psa) {
        world.gateway_keys.psa.permit = roost_psa_permit_agreement;
    }
    use_gateway_key(2);
}

void new_channel_world(const roost_crypto_ops *crypto) {
    new_world(crypto);
    world.session = crypto == &roost_psa      ? roost_psa_session
                    : crypto == &roost_sodium ? roost_sodium_session
                                              : roost_bearssl_session;
    if (crypto == &roost_psa) {
        world.keys.psa.permit = roost_psa_permit_agreement;
    } else if (crypto == &quick_p256 || crypto == &quick_crypto) {
        world.session.ephemeral = quick_ephemeral;
        world.session.agree = quick_agree;
    }
    world.crypto.session = &world.session;
    world.config.channel = &roost_oscore;
    world.memory_size = 1536;
}

int fresh_world(void **state) {
    (void)state;
    new_world(&roost_sodium);
    return 0;
}

/* Of the exact size, for ASan to guard, and misaligned. */
static void *new_memory(void) {
    free(world.memory);
    world.memory = malloc(world.memory_size + 1);
    memset(world.memory, 0xa5, world.memory_size + 1);
    return world.memory + 1;
}

roost_status boot(void) {
    return roost_start(&world.node, &world.config, new_memory(), world.memory_size);
}

roost_status factory_reset(void) {
    return roost_factory_reset(&world.node, &world.config, new_memory(), world.memory_size);
}

roost_status poll_node(void) {
    for (int i = 0; i < 10; i++) {
        roost_status status = world.poll ? world.poll(&world.wait_ms) : roost_poll(world.node, &world.wait_ms);
        if (status != ROOST_OK) {
            return status;
        }
    }
    fail_msg("%s", "the node never settles");
    return ROOST_OK;
}

roost_status wait_and_poll(void) {
    if (world.wait_ms == 0) {
        assert_int_equal(poll_node(), ROOST_PAUSED);
    }
    world.now += world.wait_ms;
    return poll_node();
}

const char *own_identity(void) {
    static char digits[ROOST_IDENTITY_TEXT_SIZE];
    return roost_identity(world.node, digits);
}

void boot_and_pair(void) {
    assert_int_equal(boot(), ROOST_OK);
    assert_int_equal(poll_node(), ROOST_LISTENING);
    if (world.config.channel) {
        assert_int_equal(shake_hands(), ROOST_SECURED);
        assert_int_equal(poll_node(), ROOST_LISTENING);
    }
    assert_int_equal(accept_registration(), ROOST_PAIRED);
}

roost_status publish(unsigned flags) {
    assert_int_equal(roost_add_float(world.node, "t", NULL, 21.5F), ROOST_OK);
    assert_int_equal(roost_send(world.node, 0, flags), ROOST_OK);
    return poll_node();
}
