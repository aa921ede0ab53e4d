/* The initiator's flights. A flight from the gateway changes nothing until all of it has been checked. */
#include "link.h"

#include <string.h>

enum {
    NODE_HELLO = 1,
    GATEWAY_HELLO = 2,
    KEY_EXCHANGE = 3,
    CERTIFICATE = 4,
    OTHER = 5,
    MEMBER = 6,
    VERIFY = 8,
    ADDRESS = 9,
    FINISHED = 10,
    ALERT = 15
};
/* With a P-256 key. With an Ed25519 key, each is the next bit. */
enum {
    ECDH = 0x0100,
    RSA = 0x0010
};
enum {
    PROTOCOL = 1,
    SHA_256 = 1,
    HEAD_SIZE = 3,
    NONCE_SIZE = 16,
    HELLO_SIZE = 4 + NONCE_SIZE + 5,
    FINISHED_SIZE = 16,
    LONGEST_FLIGHT = 1232,
    COORDINATE_SIZE = 32,
    UNCOMPRESSED = 4,
    /* Within P. */
    X_AT = 8,
    ED25519_KEY_SIZE = X_AT + COORDINATE_SIZE
};

#define NO_SHORT_ADDRESS 0xfffeU

static const char START[] = "roost1 link";
static const char INITIATOR_SIGNS[] = "roost1 link initiator";
static const char RESPONDER_SIGNS[] = "roost1 link responder";
enum {
    LABELLED_MAX = sizeof INITIATOR_SIGNS + ROOST_DIGEST_SIZE
};

static const roost_crypto *crypto_of(const rst_link *link) {
    return link->node->config->crypto;
}

static bool is_ed25519(const rst_link *link) {
    return link->node->key_type == ROOST_KEY_ED25519;
}

static size_t key_size(const rst_link *link) {
    return is_ed25519(link) ? ED25519_KEY_SIZE : ROOST_PUBLIC_KEY_MAX;
}

static bool is_rsa(unsigned exchanges) {
    return (exchanges & (RSA | RSA << 1)) != 0;
}

static size_t exchange_size(const rst_link *link, unsigned exchanges) {
    return is_rsa(exchanges) ? RST_MODULUS_SIZE : is_ed25519(link) ? COORDINATE_SIZE : 1 + 2 * COORDINATE_SIZE;
}

static uint8_t *hello(rst_link *link) {
    return rst_incoming(link) + RST_INCOMING_ROOM;
}

static uint32_t head(unsigned type, size_t size) {
    return (uint32_t)PROTOCOL << 16 | (uint32_t)type << 12 | (uint32_t)size;
}

/* The hash needs both in a row, so the transcript briefly takes the place of what lies before the message. */
static bool absorb(rst_link *link, uint8_t *transcript, const uint8_t *body, size_t size) {
    uint8_t *before = link->buffer + (body - link->buffer) - HEAD_SIZE - ROOST_DIGEST_SIZE;
    uint8_t saved[ROOST_DIGEST_SIZE];
    memcpy(saved, before, sizeof saved);
    memcpy(before, transcript, sizeof saved);
    bool hashed = rst_hash(link->node, before, sizeof saved + HEAD_SIZE + size, transcript);
    memcpy(before, saved, sizeof saved);
    return hashed;
}

/* rst_plan_negotiation has made sure of the room. */
static bool put_message(rst_link *link, uint8_t *transcript, unsigned type, const uint8_t *body, size_t size) {
    rst_put_big_endian(&link->own, HEAD_SIZE, head(type, size));
    rst_put(&link->own, body, size);
    return absorb(link, transcript, link->own.out - size, size);
}

/* Returns the body of the next message, if that is of this type and size. */
static const uint8_t *take_message(rst_link *link, uint8_t *transcript, unsigned type, size_t size) {
    roost_node *own = &link->own;
    bool taken = rst_take(own, HEAD_SIZE) && own->value == head(type, size) && rst_take(own, size) &&
                 absorb(link, transcript, own->content, size);
    return taken ? own->content : NULL;
}

/* Returns the size. One more byte follows, HKDF's counter. */
static size_t label_transcript(const char *label, const uint8_t *transcript, uint8_t *labelled) {
    size_t size = 0;
    for (; label[size]; size++) {
        labelled[size] = (uint8_t)label[size];
    }
    memcpy(labelled + size, transcript, ROOST_DIGEST_SIZE);
    labelled[size + ROOST_DIGEST_SIZE] = 1;
    return size + ROOST_DIGEST_SIZE;
}

static bool derive(const rst_link *link, const char *label, const uint8_t *transcript, uint8_t *digest) {
    const roost_crypto *crypto = crypto_of(link);
    uint8_t info[LABELLED_MAX];
    size_t size = label_transcript(label, transcript, info) + 1;
    return crypto->session->hmac(crypto->context, link->master, info, size, digest);
}

/* Leaves the next member of the kit that is not the node itself in own.content. */
static bool next_member(roost_node *own, const uint8_t *own_key, size_t size) {
    for (const uint8_t *member = own->in; rst_unread(own) > 0 && rst_skip(own); member = own->in) {
        own->content = member;
        own->size = (size_t)(own->in - member);
        if (own->size != size || memcmp(member, own_key, size) != 0) {
            return true;
        }
    }
    return false;
}

static void read_kit(rst_link *link) {
    const roost_config *config = link->node->config;
    link->own.in = link->own.in_end = link->buffer;
    if (link->sends_kit) {
        link->own.in = config->kit;
        link->own.in_end = config->kit + config->kit_size;
    }
}

roost_status rst_plan_negotiation(rst_link *link) {
    const roost_config *config = link->node->config;
    unsigned wanted = link->config->exchanges ? link->config->exchanges : ROOST_EXCHANGE_ECDH;
    unsigned exchanges = (wanted & ROOST_EXCHANGE_ECDH ? ECDH : 0U) | (wanted & ROOST_EXCHANGE_RSA ? RSA : 0U);
    link->exchanges = (uint16_t)(exchanges << is_ed25519(link));
    link->levels = (uint8_t)rst_levels_to_offer(link->config);
    size_t size =
        4 * (size_t)HEAD_SIZE + exchange_size(link, exchanges) + key_size(link) + ROOST_SIGNATURE_SIZE + FINISHED_SIZE;
    size += config->other_size > 0 ? HEAD_SIZE + config->other_size : 0;
    if (wanted > (ROOST_EXCHANGE_ECDH | ROOST_EXCHANGE_RSA) || link->levels == 0 || size > LONGEST_FLIGHT) {
        return ROOST_ERROR_ARGUMENT;
    }
    uint8_t key[ROOST_PUBLIC_KEY_MAX];
    if (!roost_public_key(link->node, key)) {
        return ROOST_ERROR_CRYPTO;
    }
    size_t with_kit = size;
    link->sends_kit = config->kit_size > 0;
    for (read_kit(link); next_member(&link->own, key, key_size(link));) {
        with_kit += HEAD_SIZE + link->own.size;
    }
    link->sends_kit &= with_kit <= LONGEST_FLIGHT;
    size_t needed = HEAD_SIZE + HELLO_SIZE + (link->sends_kit ? with_kit : size);
    return needed <= (size_t)(link->own.end - hello(link)) ? ROOST_OK : ROOST_ERROR_MEMORY;
}

static void begin_flight(rst_link *link, uint8_t *place) {
    link->own.out = place;
    link->own.out_end = link->own.end;
}

static void end_flight(rst_link *link, const uint8_t *flight, rst_negotiation next) {
    link->flight = flight;
    link->flight_size = (uint16_t)(link->own.out - flight);
    link->negotiation = (uint8_t)next;
}

/* No attempt comes twice, so the nonce and the key are new even if the randomness repeats after a power cut. */
static roost_status draw_nonce(rst_link *link, uint8_t *digest) {
    uint8_t *drawn = rst_incoming(link);
    if (!rst_draw_seed(link->node->config->random, drawn)) {
        return ROOST_ERROR_RANDOM;
    }
    link->attempt[1]++;
    memcpy(drawn + ROOST_SEED_SIZE, link->attempt, sizeof link->attempt);
    return rst_hash(link->node, drawn, ROOST_SEED_SIZE + sizeof link->attempt, digest) ? ROOST_OK : ROOST_ERROR_CRYPTO;
}

roost_status rst_write_hello(rst_link *link) {
    roost_node *own = &link->own;
    uint8_t chance[ROOST_DIGEST_SIZE];
    roost_status status = draw_nonce(link, chance);
    if (status != ROOST_OK) {
        return status;
    }
    link->session = (uint8_t)(link->session + 1 + chance[NONCE_SIZE] % UINT8_MAX);
    own->jitter = chance[NONCE_SIZE + 1];

    uint8_t *start = rst_incoming(link);
    begin_flight(link, start);
    rst_put_string(own, START);
    rst_put_big_endian(own, 2, link->association.pan);
    rst_put(own, link->association.address, RST_ADDRESS_SIZE);
    uint8_t *body = own->out;
    rst_put_big_endian(own, 4, (uint32_t)NO_SHORT_ADDRESS << 16 | (uint32_t)link->session << 8);
    rst_put(own, chance, NONCE_SIZE);
    rst_put_big_endian(own, 2, link->exchanges);
    rst_put_big_endian(own, 2, link->levels);
    rst_put_byte(own, SHA_256);
    begin_flight(link, hello(link));
    if (!rst_hash(link->node, start, (size_t)(body - start), link->transcript) ||
        !put_message(link, link->transcript, NODE_HELLO, body, HELLO_SIZE)) {
        return ROOST_ERROR_CRYPTO;
    }
    end_flight(link, hello(link), RST_AWAITING_FLIGHT_2);
    return ROOST_OK;
}

static bool is_one_of(unsigned choice, unsigned offer) {
    return (choice & offer) != 0 && (choice & (choice - 1)) == 0;
}

/* Makes the secret from two seeds, in the place of the first, and writes the node's share. */
static roost_status exchange_keys(rst_link *link, bool rsa, const uint8_t *peer, uint8_t *seeds, uint8_t *share) {
    const roost_crypto *crypto = crypto_of(link);
    const uint8_t *second = seeds + ROOST_SEED_SIZE;
    if (!rst_draw_seed(link->node->config->random, seeds)) {
        return ROOST_ERROR_RANDOM;
    }
    if (rsa) {
        return peer[0] > INT8_MAX && rst_rsa_encrypt(peer, seeds, second, share) ? ROOST_OK : ROOST_LISTENING;
    }
    size_t size = COORDINATE_SIZE;
    if (!is_ed25519(link)) {
        if (*peer++ != UNCOMPRESSED) {
            return ROOST_LISTENING;
        }
        *share++ = UNCOMPRESSED;
        size *= 2;
    }
    roost_key key;
    if (!crypto->session->ephemeral(crypto->context, second, &key, share)) {
        return ROOST_ERROR_CRYPTO;
    }
    bool agreed = crypto->session->agree(crypto->context, key, peer, size, seeds);
    crypto->session->discard(crypto->context);
    return agreed ? ROOST_OK : ROOST_LISTENING;
}

static bool put_identity(rst_link *link, uint8_t *transcript) {
    const roost_config *config = link->node->config;
    uint8_t key[ROOST_PUBLIC_KEY_MAX];
    size_t size = roost_public_key(link->node, key);
    bool written = size > 0 && put_message(link, transcript, CERTIFICATE, key, size) &&
                   (config->other_size == 0 || put_message(link, transcript, OTHER, config->other, config->other_size));
    for (read_kit(link); written && next_member(&link->own, key, size);) {
        written = put_message(link, transcript, MEMBER, link->own.content, link->own.size);
    }
    return written;
}

static bool put_proofs(rst_link *link, uint8_t *transcript, const uint8_t *secret) {
    const roost_crypto *crypto = crypto_of(link);
    uint8_t labelled[LABELLED_MAX];
    uint8_t proof[ROOST_SIGNATURE_SIZE];
    size_t size = label_transcript(INITIATOR_SIGNS, transcript, labelled);
    return crypto->ops->sign(crypto->context, link->node->key, labelled, size, proof) &&
           put_message(link, transcript, VERIFY, proof, ROOST_SIGNATURE_SIZE) &&
           crypto->session->hmac(crypto->context, transcript, secret, ROOST_DIGEST_SIZE, link->master) &&
           derive(link, "initiator", transcript, proof) &&
           put_message(link, transcript, FINISHED, proof, FINISHED_SIZE);
}

static roost_status take_flight_2(rst_link *link, uint8_t *transcript) {
    const uint8_t *body = take_message(link, transcript, GATEWAY_HELLO, HELLO_SIZE);
    if (!body || body[0] != 0 || body[1] != 0 || body[2] != link->session) {
        return ROOST_LISTENING;
    }
    const uint8_t *choices = body + 4 + NONCE_SIZE;
    unsigned exchange = (unsigned)choices[0] << 8 | choices[1];
    unsigned level = (unsigned)choices[2] << 8 | choices[3];
    size_t size = exchange_size(link, exchange);
    const uint8_t *peer = take_message(link, transcript, KEY_EXCHANGE, size);
    if (!is_one_of(exchange, link->exchanges) || !is_one_of(level, link->levels) || choices[4] != SHA_256 || !peer ||
        rst_unread(&link->own) > 0) {
        return ROOST_LISTENING;
    }
    /* After the hello, which may yet have to go again. */
    uint8_t *flight = hello(link) + HEAD_SIZE + HELLO_SIZE;
    uint8_t secrets[2 * ROOST_SEED_SIZE];
    roost_status status = exchange_keys(link, is_rsa(exchange), peer, secrets, flight + HEAD_SIZE);
    begin_flight(link, flight);
    if (status == ROOST_OK && !(put_message(link, transcript, KEY_EXCHANGE, flight + HEAD_SIZE, size) &&
                                put_identity(link, transcript) && put_proofs(link, transcript, secrets))) {
        status = ROOST_ERROR_CRYPTO;
    }
    for (size_t i = 0; i < sizeof secrets; i++) {
        ((volatile uint8_t *)secrets)[i] = 0;
    }
    if (status == ROOST_OK) {
        link->chosen_level = (uint8_t)rst_level_of(level);
        memcpy(link->transcript, transcript, ROOST_DIGEST_SIZE);
        end_flight(link, flight, RST_AWAITING_FLIGHT_4);
    }
    return status;
}

/* The cheap proof first. */
static bool take_proofs(rst_link *link, uint8_t *transcript, const uint8_t *key) {
    const roost_crypto *crypto = crypto_of(link);
    uint8_t labelled[LABELLED_MAX];
    uint8_t expected[ROOST_DIGEST_SIZE];
    size_t size = label_transcript(RESPONDER_SIGNS, transcript, labelled);
    const uint8_t *signature = take_message(link, transcript, VERIFY, ROOST_SIGNATURE_SIZE);
    if (!signature || !derive(link, "responder", transcript, expected)) {
        return false;
    }
    const uint8_t *finished = take_message(link, transcript, FINISHED, FINISHED_SIZE);
    if (!finished || rst_unread(&link->own) > 0 || !rst_same_secret(expected, finished, FINISHED_SIZE)) {
        return false;
    }
    uint8_t point[2 * COORDINATE_SIZE];
    memcpy(point, key + X_AT, COORDINATE_SIZE);
    memcpy(point + COORDINATE_SIZE, key + key_size(link) - COORDINATE_SIZE, COORDINATE_SIZE);
    return crypto->ops->verify(crypto->context, link->node->key_type, point, labelled, size, signature);
}

static roost_status take_flight_4(rst_link *link, uint8_t *transcript) {
    const uint8_t *address = take_message(link, transcript, ADDRESS, 2);
    const uint8_t *key = take_message(link, transcript, CERTIFICATE, key_size(link));
    if (!address || !key || !take_proofs(link, transcript, key)) {
        return ROOST_LISTENING;
    }
    uint8_t gateway[ROOST_DIGEST_SIZE];
    uint8_t link_key[ROOST_DIGEST_SIZE];
    if (!rst_hash(link->node, key, key_size(link), gateway) || !derive(link, "link key", transcript, link_key)) {
        return ROOST_ERROR_CRYPTO;
    }
    roost_status status = rst_check_trust(link->node, gateway, true);
    if (status != ROOST_PAIRED) {
        return status;
    }
    memcpy(link->association.key, link_key, RST_LINK_KEY_SIZE);
    link->association.short_address = (uint16_t)((unsigned)address[0] << 8 | address[1]);
    link->association.level = link->chosen_level;
    status = rst_renew_counters(link, gateway);
    link->keyed = status == ROOST_OK;
    return link->keyed ? ROOST_LINKED : status;
}

roost_status rst_take_flight(rst_link *link, size_t size) {
    roost_node *own = &link->own;
    uint8_t transcript[ROOST_DIGEST_SIZE];
    memcpy(transcript, link->transcript, sizeof transcript);
    own->in = rst_incoming(link);
    own->in_end = own->in + size;
    if (size == HEAD_SIZE + 2) {
        const uint8_t *alert = take_message(link, transcript, ALERT, 2);
        if (!alert || alert[0] != link->session) {
            return ROOST_LISTENING;
        }
        link->alert = alert[1];
        return ROOST_LINK_REFUSED;
    }
    return link->negotiation == RST_AWAITING_FLIGHT_2 ? take_flight_2(link, transcript)
                                                      : take_flight_4(link, transcript);
}
