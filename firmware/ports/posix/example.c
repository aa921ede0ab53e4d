/* A thermometer with a valve: roost-node coap://localhost node.state */
#include "roost/posix.h"
#include "roost/roost.h"

#include <stdio.h>
#include <string.h>

#ifdef WITH_OSCORE
#include "roost/crypto_psa.h"

static roost_psa_keys keys = {.permit = roost_psa_permit_agreement};
static const roost_crypto crypto = {.ops = &roost_psa, .context = &keys, .session = &roost_psa_session};
#define CHANNEL (&roost_oscore)
#define START_CRYPTO psa_crypto_init
#else
#include "roost/crypto_sodium.h"

#include <sodium.h>

static roost_sodium_keys keys;
static const roost_crypto crypto = {.ops = &roost_sodium, .context = &keys};
#define CHANNEL NULL
#define START_CRYPTO sodium_init
#endif

static void carry_out(roost_node *node, const roost_command *command) {
    bool known = strcmp(command->name, "valve") == 0 && command->type == ROOST_VALUE_INTEGER;
    if (known) {
        printf("valve %lld\n", (long long)command->integer);
    }
    roost_finish_command(node, known, known ? NULL : "this node has only a valve, set by a whole number");
}

int main(int count, char **arguments) {
    static const roost_topic topics[] = {{.path = "/temp", .attributes = "rt=\"temperature\""}};
    static uint8_t memory[2048];
    static roost_posix port;
    static const roost_config config = {
        .crypto = &crypto,
        .transport = &port.transport,
        .storage = &port.storage,
        .clock = &port.clock,
        .random = &port.random,
        .topics = topics,
        .topic_count = 1,
        .commands = true,
        .channel = CHANNEL,
    };
    if (count != 3) {
        puts("usage: roost-node coap://HOST[:PORT] STATE-FILE");
        return 2;
    }
    if (START_CRYPTO() < 0 || !roost_posix_open(&port, arguments[1], arguments[2])) {
        perror("cannot use that address or state file");
        return 2;
    }
    roost_node *node;
    roost_status status = roost_start(&node, &config, memory, sizeof memory);
    if (status != ROOST_OK) {
        printf("error %d\n", status);
        return 1;
    }
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    char identity[ROOST_IDENTITY_TEXT_SIZE];
    printf("identity %s\n", roost_identity(node, identity));

    for (uint32_t measured = port.clock.milliseconds(NULL) - PERIOD_MS;;) {
        uint32_t elapsed = port.clock.milliseconds(NULL) - measured;
        if (elapsed >= PERIOD_MS) {
            measured += elapsed;
            elapsed = 0;
            if (roost_add_float(node, NULL, "Cel", 21.5F) == ROOST_OK) {
                roost_send(node, 0, 0);
            }
        }
        uint32_t wait;
        status = roost_poll(node, &wait);
        if (status == ROOST_COMMAND) {
            carry_out(node, roost_current_command(node));
        } else if (status == ROOST_PAIRED) {
            puts("paired");
        } else if (status == ROOST_SECURED) {
            puts("secured");
        } else if (status == ROOST_REFUSED) {
            printf("refused %u\n", roost_last_code(node));
        } else if (status < ROOST_OK) {
            printf("error %d\n", status);
        }
        roost_posix_wait(&port, wait < PERIOD_MS - elapsed ? wait : PERIOD_MS - elapsed, status == ROOST_LISTENING);
    }
}
