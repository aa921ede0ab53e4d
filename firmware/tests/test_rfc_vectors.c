/* RFC 9529's trace with static keys, its invalid messages, and RFC 8613's appendix C, with both P-256 libraries. */
#include "channel/channel.h"
#include "world.h"

#include <stdio.h>
#include <stdlib.h>

static const char *trace;
static const char *rfc_9529;
static const char *appendix_c;
static const roost_crypto_ops *library;

static blob traced(const char *section, const char *label) {
    char mark[80];
    (void)snprintf(mark, sizeof mark, "\"label\": \"%s", label);
    return json_hex(after(after(trace, section), mark), "hex");
}

static blob invalid(const char *section) {
    char mark[16];
    (void)snprintf(mark, sizeof mark, "\n%s.  ", section);
    char *rest;
    size_t size = strtoul(after(after(after(rfc_9529, mark), "\n   Invalid "), "("), &rest, 10);
    blob message = {0};
    for (const char *digits = after(rest, ")"); message.size < size; digits = rest) {
        append(&message, &(uint8_t){strtoul(digits, &rest, 16)}, 1);
    }
    return message;
}

static rst_span span(const blob *bytes) {
    return (rst_span){bytes->data, bytes->size};
}

static blob copy(const uint8_t *bytes, size_t size) {
    blob result = {0};
    append(&result, bytes, size);
    return result;
}

static blob written(void) {
    return copy(world.node->work, (size_t)(world.node->out - world.node->work));
}

static void give(blob input) {
    uint8_t *place = world.node->work + RST_VERIFY_ROOM;
    memcpy(place, input.data, input.size);
    world.node->in = place;
    world.node->in_end = place + input.size;
}

static rst_id id_of(blob bytes) {
    rst_id id = {.size = (uint8_t)bytes.size};
    memcpy(id.bytes, bytes.data, bytes.size);
    return id;
}

static roost_key import_ephemeral(blob secret) {
    if (library == &roost_bearssl) {
        memcpy(world.keys.bearssl.ephemeral, secret.data, secret.size);
        return 2;
    }
    psa_key_attributes_t attributes = psa_key_attributes_init();
    psa_set_key_type(&attributes, PSA_KEY_TYPE_ECC_KEY_PAIR(PSA_ECC_FAMILY_SECP_R1));
    roost_psa_permit_agreement(&attributes);
    assert_int_equal(psa_import_key(&attributes, secret.data, secret.size, &world.keys.psa.ephemeral), PSA_SUCCESS);
    return world.keys.psa.ephemeral;
}

static rst_channel_state *start(void) {
    mbedtls_psa_crypto_free();
    new_channel_world(library);
    world.fixed_key = traced("3.5", "Initiator's private authentication key");
    assert_int_equal(boot(), ROOST_OK);
    world.node->out = world.node->work;
    return rst_channel(world.node);
}

static rst_channel_state *send_message_1(void) {
    rst_channel_state *channel = start();
    channel->own_id = id_of(traced("3.3", "Connection identifier"));
    channel->handshake.ephemeral = import_ephemeral(traced("3.3", "Initiator's ephemeral private key"));
    assert_true(
        rst_edhoc_put_1(world.node, "\x03\x82\x06\x02", traced("3.3", "Initiator's ephemeral public").data, ""));
    assert_blob(written(), traced("3.3", "message_1"));
    return channel;
}

static bool opens(blob message, rst_proof *proof) {
    give(message);
    return rst_edhoc_open_2(world.node, proof);
}

static void trace_2_comes_out_byte_for_byte(void **state) {
    rst_channel_state *channel = send_message_1();
    rst_handshake *handshake = &channel->handshake;
    rst_proof proof;
    assert_true(opens(traced("3.4", "message_2"), &proof));
    assert_blob(copy(proof.plaintext.bytes, proof.plaintext.size), traced("3.4", "PLAINTEXT_2"));
    assert_blob(copy(handshake->key, 32), traced("3.4", "PRK_2e"));

    blob credential = traced("3.4", "CRED_R");
    blob point = traced("3.4", "Responder's public authentication key, 'x'");
    append(&point, traced("3.4", "Responder's public authentication key, 'y'").data, 32);
    assert_true(rst_edhoc_check_2(world.node, &proof, span(&credential), point.data));
    assert_blob(copy(handshake->key, 32), traced("3.4", "PRK_3e2m"));
    assert_blob(copy(handshake->transcript, 32), traced("3.5", "TH_3"));

    blob kid = copy(traced("3.5", "PLAINTEXT_3").data, 1);
    credential = traced("3.5", "CRED_I");
    world.node->out = world.node->work;
    assert_true(rst_edhoc_put_3(world.node, span(&kid), span(&credential)));
    assert_blob(written(), traced("3.5", "message_3"));
    assert_blob(copy(handshake->transcript, 32), traced("3.5", "TH_4"));

    give(traced("3.6", "message_4"));
    assert_true(rst_edhoc_check_4(world.node) && rst_edhoc_export(world.node));
    assert_blob(copy(handshake->key, 32), traced("3.7", "PRK_exporter"));
    assert_blob(copy(handshake->secret, 16), traced("3.8", "OSCORE Master Secret"));
    assert_blob(copy(handshake->salt, 8), traced("3.8", "OSCORE Master Salt"));
    assert_blob(copy(channel->peer_id.bytes, channel->peer_id.size), traced("3.8", "Client's"));
}

/* Encrypted as the trace's own is. The keystream depends on the length, so only the trace's key is taken. */
static blob message_with(blob plaintext) {
    blob info = hex("00 5820");
    append(&info, traced("3.4", "TH_2").data, 32);
    append(&info, (uint8_t[]){plaintext.size, 1}, 2);
    blob keystream;
    assert_true(roost_bearssl_session.hmac(NULL, traced("3.4", "PRK_2e").data, info.data, info.size, keystream.data));
    blob content = traced("3.4", "Responder's ephemeral public key, 'x'");
    for (size_t i = 0; i < plaintext.size; i++) {
        append(&content, &(uint8_t){plaintext.data[i] ^ keystream.data[i]}, 1);
    }
    blob message = {0};
    append_string(&message, 2, content.data, content.size);
    return message;
}

static void assert_refused(blob message) {
    rst_proof proof;
    send_message_1();
    assert_false(opens(message, &proof));
}

static void every_invalid_message_to_an_initiator_is_refused(void **state) {
    assert_blob(message_with(traced("3.4", "PLAINTEXT_2")), traced("3.4", "message_2"));
    assert_refused(invalid("4.1.5"));
    assert_refused(message_with(invalid("4.1.6")));
    assert_refused(message_with(invalid("4.1.7")));
    assert_refused(message_with(invalid("4.2.5")));
}

/* The RFC shows these in message_1, and asks for the same checks in every message. */
static void the_faults_of_its_other_messages_are_refused_in_message_2(void **state) {
    const blob valid = traced("3.4", "message_2");
    const char *bad_points[] = {"4.2.2", "4.2.3"};
    for (size_t i = 0; i < 2; i++) {
        blob message_1 = invalid(bad_points[i]);
        uint8_t secret[32];
        roost_key key = send_message_1()->handshake.ephemeral;
        assert_false(world.session.agree(&world.keys, key, message_1.data + 4, 32, secret));
        blob message = valid;
        memcpy(message.data + 2, message_1.data + 4, 32);
        assert_refused(message);
    }
    const char *bad_heads[] = {"81 582b", "782b", "59002b", "5f 582b"};
    for (size_t i = 0; i < 4; i++) {
        blob message = hex(bad_heads[i]);
        append(&message, valid.data + 2, valid.size - 2);
        assert_refused(message);
    }
    assert_refused(message_with(hex("4127 32 48 0943305c899f5c54")));
    assert_refused(message_with(hex("27 32 5808 0943305c899f5c54")));
}

/* An absent salt is the same to HMAC as one of zeros. */
static void derive_context(const char *section, bool salted) {
    const char *vector = after(appendix_c, section);
    rst_channel_state *channel = start();
    memcpy(channel->handshake.secret, json_hex(vector, "Master Secret").data, 16);
    memcpy(channel->handshake.salt, json_hex(vector, "Master Salt").data, salted ? 8 : 0);
    channel->peer_id = id_of(json_hex(vector, "Sender ID"));
    channel->own_id = id_of(json_hex(vector, "Recipient ID"));
    assert_true(rst_oscore_derive(world.node));
    assert_blob(copy(channel->sender_key, 16), json_hex(vector, "Sender Key"));
    assert_blob(copy(channel->recipient_key, 16), json_hex(vector, "Recipient Key"));
    assert_blob(copy(channel->common_iv, 13), json_hex(vector, "Common IV"));
}

enum {
    NUMBER = 20,
    URI_HOST = 3,
    HEADER_AND_TOKEN = 8,
    UP_TO_THE_PATH = 18
};

static void protect_request(const char *section) {
    const char *vector = after(appendix_c, section);
    blob outer = json_hex(vector, "Unprotected CoAP request");
    blob inner = json_hex(vector, "plaintext");
    outer.data[1] = COAP_POST;
    rst_put(world.node, outer.data, UP_TO_THE_PATH);
    rst_oscore_put_option(world.node, COAP_OSCORE - URI_HOST, NUMBER);
    uint8_t *plaintext = world.node->out;
    rst_put(world.node, inner.data, inner.size + RST_TAG_SIZE);
    assert_true(rst_oscore_seal(world.node, NUMBER, plaintext));
    assert_blob(written(), json_hex(vector, "Protected CoAP request (OSCORE message)"));
}

static void open_response(const char *section) {
    const char *vector = after(appendix_c, section);
    give(json_hex(vector, "Protected CoAP response (OSCORE message)"));
    world.node->in += HEADER_AND_TOKEN;
    assert_true(rst_read_options(world.node, COAP_OSCORE) >= 0 && rst_oscore_open(world.node, NUMBER));
    assert_blob(copy(world.node->in, rst_unread(world.node)), json_hex(vector, "plaintext"));
}

/* C.3 and C.6 have an ID Context, which EDHOC does not give. */
static void appendix_c_comes_out_byte_for_byte(void **state) {
    derive_context("\"C.1.1\"", true);
    protect_request("\"C.4\"");
    open_response("\"C.7\"");
    open_response("\"C.8\"");
    derive_context("\"C.2.1\"", false);
    protect_request("\"C.5\"");
    derive_context("\"C.1.2\"", true);
    derive_context("\"C.2.2\"", false);
}

static int read_vectors(void **state) {
    trace = shared_file("vectors/edhoc-rfc9529/trace2-static-dh-kid.json");
    rfc_9529 = shared_file("specs/rfc9529.txt");
    appendix_c = shared_file("vectors/oscore-rfc8613/appendix-c.json");
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(trace_2_comes_out_byte_for_byte),
        cmocka_unit_test(every_invalid_message_to_an_initiator_is_refused),
        cmocka_unit_test(the_faults_of_its_other_messages_are_refused_in_message_2),
        cmocka_unit_test(appendix_c_comes_out_byte_for_byte),
    };
    if (!has_shared_folder()) {
        return 1;
    }
    library = &roost_bearssl;
    int failed = cmocka_run_group_tests(tests, read_vectors, NULL);
    library = &roost_psa;
    return failed + cmocka_run_group_tests(tests, NULL, NULL);
}
