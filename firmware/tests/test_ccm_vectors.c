/* RFC 3610's packets and IEEE 802.15.4's annex C, with AES in software and through the hook. */
#include "radio.h"

#include <stdlib.h>

static const roost_aes *const AES[] = {NULL, &hardware_aes};

static size_t json_number(const char *text, const char *name) {
    return strtoul(after(after(text, name), ": "), NULL, 10);
}

static void check_packet(const char *vector, const roost_aes *aes) {
    const blob key = json_hex(vector, "key");
    const blob nonce = json_hex(vector, "nonce");
    const blob aad = json_hex(vector, "aad");
    const blob plaintext = json_hex(vector, "plaintext");
    size_t tag = json_number(vector, "tagLength");
    blob data = plaintext;
    assert_true(rst_ccm_star(aes, true, key.data, nonce.data, aad.data, aad.size, data.data, data.size, tag));
    data.size += tag;
    assert_blob(data, json_hex(vector, "ciphertextAndTag"));
    blob forged = data;
    forged.data[data.size - 1] ^= 1;
    data.size -= tag;
    assert_true(rst_ccm_star(aes, false, key.data, nonce.data, aad.data, aad.size, data.data, data.size, tag));
    assert_blob(data, plaintext);
    assert_int_equal(rst_ccm_star(aes, false, key.data, nonce.data, aad.data, aad.size, forged.data, data.size, tag),
                     tag == 0);
}

/* The nonce is made from the frame, whose auxiliary header is found by its counter, 5 in all three. */
static void check_frame(const char *vector, const roost_aes *aes) {
    blob bytes = json_hex(vector, "aad");
    const blob plaintext = json_hex(vector, "plaintext");
    const uint8_t auxiliary[] = {json_number(vector, "securityLevel"), 5, 0, 0, 0};
    size_t header_size = bytes.size;
    size_t at = 0;
    while (at < header_size && memcmp(bytes.data + at, auxiliary, sizeof auxiliary) != 0) {
        at++;
    }
    append(&bytes, plaintext.data, plaintext.size);
    assert_true(rst_secure(aes, true, json_hex(vector, "key").data, json_hex(vector, "nonce").data, bytes.data + at,
                           bytes.data, header_size, bytes.size));
    bytes.size += rst_mic_size(auxiliary[0]);
    assert_blob(bytes, json_hex(vector, "securedFrameWithoutFcs"));
}

static size_t check_all(const char *text, void (*check)(const char *, const roost_aes *)) {
    size_t count = 0;
    for (; (text = strchr(text, '{')) != NULL; text++, count++) {
        check(text, AES[0]);
        check(text, AES[1]);
    }
    return count;
}

static void rfc_3610s_packets_come_out_byte_for_byte(void **state) {
    assert_int_equal(check_all(shared_file("vectors/ccm-rfc3610/packets.json"), check_packet), 24);
}

static void annex_cs_frames_come_out_byte_for_byte(void **state) {
    const char *vectors = shared_file("vectors/ccmstar-ieee802154/annex-c.json");
    assert_int_equal(check_all(vectors, check_packet), 3);
    assert_int_equal(check_all(vectors, check_frame), 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rfc_3610s_packets_come_out_byte_for_byte),
        cmocka_unit_test(annex_cs_frames_come_out_byte_for_byte),
    };
    return has_shared_folder() ? cmocka_run_group_tests(tests, NULL, NULL) : 1;
}
