/* COSE_Sign1 with the protocol's external AAD, built and checked in place. */
#include "record.h"

#include <string.h>

enum { SIGN1_TAG = CBOR_TAG | 18, FOUR_ITEMS = CBOR_ARRAY | 4, PARTIAL_IV = 6 };

static const uint8_t EDDSA_HEADER[] = {CBOR_BYTES | 3, CBOR_MAP | 1, 1, CBOR_NEGATIVE | 7};
static const uint8_t ES256_HEADER[] = {CBOR_BYTES | 3, CBOR_MAP | 1, 1, CBOR_NEGATIVE | 6};

static void put_protected_header(rst_writer *out, const roost_node *node) {
    rst_put(out, rst_key_type(node) == ROOST_KEY_ED25519 ? EDDSA_HEADER : ES256_HEADER, sizeof EDDSA_HEADER);
}

static void put_long_path(rst_writer *out, const roost_node *node, const char *path) {
    rst_put_string(out, "/ps/data/");
    rst_put_hex(out, node->identity, ROOST_IDENTITY_SIZE);
    rst_put_string(out, path);
}

void rst_put_route(rst_writer *out, const roost_node *node, const char *link, const char *path) {
    if (!node->paired) {
        put_long_path(out, node, path);
        return;
    }
    rst_put_string(out, "/s/");
    rst_put_string(out, node->handle);
    rst_put_byte(out, '/');
    rst_put_string(out, link);
}

static void put_context(rst_writer *out) {
    rst_put_byte(out, FOUR_ITEMS);
    rst_put_text(out, "Signature1");
}

/* Returns where the target is to start. */
static uint8_t *begin_aad(rst_writer *out, const roost_node *node) {
    rst_put_byte(out, FOUR_ITEMS);
    rst_put_text(out, "roost1");
    rst_put_byte(out, CBOR_BYTES | ROOST_IDENTITY_SIZE);
    rst_put(out, node->identity, ROOST_IDENTITY_SIZE);
    return out->at;
}

static void end_aad(rst_writer *out, uint8_t *aad, uint8_t *target, const uint64_t *number) {
    rst_wrap(out, CBOR_TEXT, target);
    rst_put_head(out, CBOR_UNSIGNED, *number);
    rst_wrap(out, CBOR_BYTES, aad);
}

roost_status rst_begin_request(roost_node *node, rst_writer *out, const char *path) {
    rst_put_byte(out, 0);
    node->envelope = out->at;
    roost_status status = rst_next_number(node);
    if (status != ROOST_OK) {
        return status;
    }
    put_context(out);
    put_protected_header(out, node);
    uint8_t *aad = out->at;
    uint8_t *target = begin_aad(out, node);
    if (path) {
        put_long_path(out, node, path);
    } else {
        rst_put_string(out, (const char *)node->work);
    }
    end_aad(out, aad, target, &node->sequence);
    return ROOST_OK;
}

roost_status rst_sign_request(roost_node *node, rst_writer *out, uint8_t *payload) {
    const roost_crypto *crypto = node->config->crypto;
    rst_wrap(out, CBOR_BYTES, payload);
    size_t signed_size = (size_t)(out->at - node->envelope);
    rst_put_head(out, CBOR_BYTES, ROOST_SIGNATURE_SIZE);
    if ((size_t)(out->end - out->at) <= ROOST_SIGNATURE_SIZE) {
        return ROOST_ERROR_MEMORY;
    }
    if (!crypto->ops->sign(crypto->context, node->key, node->envelope, signed_size, out->at)) {
        return ROOST_ERROR_CRYPTO;
    }
    size_t rest = (size_t)(out->at - payload) + ROOST_SIGNATURE_SIZE;

    /* The envelope's start is shorter than that of the signed bytes, which it overwrites. */
    bool registration = node->kind == RST_REGISTRATION;
    unsigned width = registration || node->unacknowledged > UINT8_MAX ? rst_width(node->sequence) : 1;
    out->at = node->envelope;
    if (registration) {
        rst_put_byte(out, SIGN1_TAG);
    }
    rst_put_byte(out, FOUR_ITEMS);
    put_protected_header(out, node);
    rst_put_byte(out, CBOR_MAP | 1);
    rst_put_byte(out, PARTIAL_IV);
    rst_put_byte(out, CBOR_BYTES | width);
    rst_put_big_endian(out, width, node->sequence);
    rst_put(out, payload, rest);
    node->envelope_end = out->at;
    return ROOST_OK;
}

static bool read_bytes(rst_span *in, rst_item *item) {
    return rst_read(in, item) && item->major == CBOR_BYTES;
}

bool rst_parse_signed(const rst_span *message, rst_signed *parts) {
    rst_span in = *message;
    rst_item item;
    if (rst_size(in) < 2 || in.at[0] != SIGN1_TAG || in.at[1] != FOUR_ITEMS) {
        return false;
    }
    in.at += 2;
    parts->protected_header.at = in.at;
    if (!read_bytes(&in, &item)) {
        return false;
    }
    parts->protected_header.end = in.at;
    parts->number = 0;
    if (rst_find_typed(&in, PARTIAL_IV, CBOR_BYTES, &item) && item.value <= sizeof parts->number) {
        parts->number = rst_big_endian(item.content.at, rst_size(item.content));
    }
    if (!rst_skip(&in) || !read_bytes(&in, &item)) {
        return false;
    }
    parts->payload = item.content;
    if (!read_bytes(&in, &item)) {
        return false;
    }
    parts->signature = item.content.at;
    return item.value == ROOST_SIGNATURE_SIZE && in.at == in.end;
}

/* The answer lies at least RST_VERIFY_ROOM past node->work, so each part moves down before it is overwritten. The key
 * decides the algorithm, so the protected header is only covered, not read. */
bool rst_verify(roost_node *node, rst_signed *parts, const char *path) {
    rst_writer out = {node->work, (uint8_t *)rst_record_of(node)};
    put_context(&out);
    rst_put(&out, parts->protected_header.at, rst_size(parts->protected_header));
    uint8_t *aad = out.at;
    uint8_t *target = begin_aad(&out, node);
    if (path) {
        put_long_path(&out, node, path);
    } else {
        rst_put_string(&out, "/rd/");
        rst_put_string(&out, node->handle);
    }
    end_aad(&out, aad, target, path ? &parts->number : &node->sequence);
    rst_put_head(&out, CBOR_BYTES, rst_size(parts->payload));
    const uint8_t *moved = out.at;
    rst_put(&out, parts->payload.at, rst_size(parts->payload));
    parts->payload = (rst_span){moved, out.at};
    const roost_crypto *crypto = node->config->crypto;
    return !rst_overflowed(&out) && crypto->ops->verify(crypto->context, rst_key_type(node), node->gateway_key,
                                                        node->work, (size_t)(out.at - node->work), parts->signature);
}
