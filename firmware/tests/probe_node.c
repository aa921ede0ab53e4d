/* A node for the end-to-end tests, with the options that the example leaves out. It sends one pack with every kind of
 * value, carries out any command, and prints every status.
 *
 *     probe_node LIBRARY GATEWAY STATE-FILE MAX-DATAGRAM [kit=HEX] [other=HEX] [gateway=HEX] [label=]
 *                [oscore=] [sign=] [radio=LEVEL,EXCHANGES as two bytes of hex]
 */
#include "roost/crypto_bearssl.h"
#include "roost/crypto_psa.h"
#include "roost/crypto_sodium.h"
#include "roost/link.h"
#include "roost/posix.h"
#include "roost/roost.h"
#include "zep.h"

#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIELD_MAX = 8192
};

static const uint8_t *option(char **arguments, const char *prefix, uint8_t *value, size_t *size) {
    for (; *arguments; arguments++) {
        if (strncmp(*arguments, prefix, strlen(prefix)) == 0) {
            const char *digits = *arguments + strlen(prefix);
            return sodium_hex2bin(value, FIELD_MAX, digits, strlen(digits), NULL, size, NULL) == 0 ? value : NULL;
        }
    }
    return NULL;
}

static void print_label(const roost_node *node) {
    uint8_t key[ROOST_PUBLIC_KEY_MAX];
    char digits[2 * sizeof key + 1];
    printf("key %s\n", sodium_bin2hex(digits, sizeof digits, key, roost_public_key(node, key)));
    printf("identity %s\n", roost_identity(node, digits));
}

int main(int count, char **arguments) {
    static const roost_topic topics[] = {{"/first", NULL}, {"/all/kinds", "rt=\"a, b\";if=core.s"}};
    static uint8_t memory[4 * FIELD_MAX];
    static uint8_t fields[4][FIELD_MAX];
    static roost_bearssl_keys bearssl;
    static roost_sodium_keys sodium;
    static roost_psa_keys psa = {.permit = roost_psa_permit_agreement};
    static roost_posix port;
    static roost_link link;
    static uint8_t link_memory[FIELD_MAX];
    if (count < 5 || sodium_init() < 0 || !roost_posix_open(&port, arguments[2], arguments[3])) {
        perror("probe_node");
        return 2;
    }
    roost_crypto crypto =
        strcmp(arguments[1], "bearssl") == 0  ? (roost_crypto){&roost_bearssl, &bearssl, &roost_bearssl_session}
        : strcmp(arguments[1], "sodium") == 0 ? (roost_crypto){&roost_sodium, &sodium, &roost_sodium_session}
                                              : (roost_crypto){&roost_psa, &psa, &roost_psa_session};
    port.transport.max_datagram = (uint16_t)strtoul(arguments[4], NULL, 10);
    roost_config config = {.crypto = &crypto,
                           .transport = &port.transport,
                           .storage = &port.storage,
                           .clock = &port.clock,
                           .random = &port.random,
                           .topics = topics,
                           .topic_count = 2,
                           .timestamps = true,
                           .commands = true,
                           .query = "lt=600&et=probe"};
    config.kit = option(arguments, "kit=", fields[0], &config.kit_size);
    config.other = option(arguments, "other=", fields[1], &config.other_size);
    config.gateway_identity = option(arguments, "gateway=", fields[2], NULL);
    config.channel = option(arguments, "oscore=", fields[2], NULL) ? &roost_oscore : NULL;
    config.always_sign = option(arguments, "sign=", fields[2], NULL) != NULL;
    const roost_transport radio = {.context = &port.transport, .send = zep_send, .receive = zep_receive};
    const uint8_t *over_radio = option(arguments, "radio=", fields[3], NULL);
    const roost_link_config link_config = {
        .radio = &radio, .minimum = fields[3][0], .maximum = fields[3][0], .exchanges = fields[3][1]};
    config.transport = over_radio ? &link.transport : &port.transport;
    roost_node *node;
    if (roost_start(&node, &config, memory, sizeof memory) != ROOST_OK ||
        (over_radio && (!port.transport.locate(&port, NULL) ||
                        roost_link_start(&link, &link_config, node, link_memory, sizeof link_memory) != ROOST_OK))) {
        return 1;
    }
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    print_label(node);
    if (option(arguments, "label=", fields[2], NULL)) {
        return 0;
    }
    roost_add_float(node, NULL, "Cel", 21.5F);
    roost_add_integer(node, "count", NULL, -70000);
    roost_add_decimal(node, "battery", "V", 3301, -3);
    roost_add_boolean(node, "open", true);
    roost_add_text(node, "room", "K\xc3\xbc\"che");
    roost_send(node, 1, ROOST_CONFIRM);
    for (;;) {
        uint32_t wait;
        roost_status status = over_radio ? roost_link_poll(&link, &wait) : roost_poll(node, &wait);
        if (status >= ROOST_PAIRED || status < ROOST_OK) {
            printf("status %d %u\n", status,
                   status == ROOST_LINK_REFUSED ? roost_link_alert(&link) : roost_last_code(node));
        }
        if (status == ROOST_COMMAND) {
            const roost_command *command = roost_current_command(node);
            printf("command %s %g\n", command->name, command->number);
            roost_finish_command(node, false, "jammed");
        }
        roost_posix_wait(&port, wait < 500 ? wait : 500, status == ROOST_LISTENING);
        if (status == ROOST_IDLE) {
            roost_ask(node);
        }
    }
}
