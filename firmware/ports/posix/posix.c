#include "roost/posix.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <netdb.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

/* Linux's monotonic clock stops while the system is suspended. */
#ifdef CLOCK_BOOTTIME
#define STEADY_CLOCK CLOCK_BOOTTIME
#else
#define STEADY_CLOCK CLOCK_MONOTONIC
#endif

enum {
    BANK_SIZE = 4096
};

typedef struct {
    char host[256];
    char port[6];
} endpoint;

static bool parse(const char *address, endpoint *to) {
    int used = 0;
    /* %n is reached only if all before it matched. */
    (void)sscanf(address, "coap://[%255[^]]]%n", to->host, &used);
    if (used == 0) {
        (void)sscanf(address, "coap://%255[^]:/?#@ []%n", to->host, &used);
    }
    if (used == 0) {
        return false;
    }
    const char *rest = address + used;
    used = 0;
    memcpy(to->port, "5683", sizeof "5683");
    (void)sscanf(rest, ":%5[0-9]%n", to->port, &used);
    long number = strtol(to->port, NULL, 10);
    return number > 0 && number <= UINT16_MAX && (rest[used] == 0 || strcmp(rest + used, "/") == 0);
}

/* To the chosen one of the name's addresses, or the next that has a route. Connected, so only the gateway is heard. */
static bool connect_socket(roost_posix *port) {
    unsigned count = 0;
    for (const struct addrinfo *at = port->addresses; at; at = at->ai_next) {
        count++;
    }
    for (unsigned attempt = 0; attempt < count; attempt++, port->choice++) {
        const struct addrinfo *at = port->addresses;
        for (unsigned skip = port->choice % count; skip > 0 && at->ai_next; skip--) {
            at = at->ai_next;
        }
        int fresh = socket(at->ai_family, at->ai_socktype, at->ai_protocol);
        if (fresh < 0) {
            continue;
        }
        if (fcntl(fresh, F_SETFD, FD_CLOEXEC) == 0 && fcntl(fresh, F_SETFL, O_NONBLOCK) == 0 &&
            connect(fresh, at->ai_addr, at->ai_addrlen) == 0) {
            if (port->socket >= 0) {
                close(port->socket);
            }
            port->socket = fresh;
            return true;
        }
        close(fresh);
    }
    return false;
}

static bool locate(void *context, const char *address) {
    roost_posix *port = context;
    const struct addrinfo hints = {.ai_socktype = SOCK_DGRAM, .ai_flags = AI_NUMERICSERV};
    struct addrinfo *found;
    endpoint gateway;
    if (!parse(address ? address : port->gateway, &gateway) ||
        getaddrinfo(gateway.host, gateway.port, &hints, &found) != 0) {
        return false;
    }
    if (port->addresses) {
        freeaddrinfo(port->addresses);
    }
    port->addresses = found;
    /* An address that has left a request unanswered gives way to the name's next. */
    port->choice += port->unanswered;
    port->unanswered = false;
    return connect_socket(port);
}

static void send_datagram(void *context, const uint8_t *datagram, size_t size) {
    roost_posix *port = context;
    port->unanswered = true;
    /* The error may be an earlier datagram's, and then this one was not sent. */
    if (send(port->socket, datagram, size, 0) < 0 && errno == ECONNREFUSED) {
        (void)send(port->socket, datagram, size, 0);
    }
}

static size_t receive_datagram(void *context, uint8_t *datagram, size_t capacity) {
    roost_posix *port = context;
    ssize_t size = recv(port->socket, datagram, capacity, 0);
    if (size >= 0) {
        port->unanswered = false;
        return (size_t)size;
    }
    if (errno == ECONNREFUSED && port->addresses->ai_next) {
        port->choice++;
        (void)connect_socket(port);
    }
    return 0;
}

static bool read_file(void *context, unsigned bank, size_t offset, uint8_t *data, size_t size) {
    const roost_posix *port = context;
    return pread(port->file, data, size, (off_t)((size_t)bank * BANK_SIZE + offset)) == (ssize_t)size;
}

static bool write_file(void *context, unsigned bank, size_t offset, const uint8_t *data, size_t size) {
    const roost_posix *port = context;
    return pwrite(port->file, data, size, (off_t)((size_t)bank * BANK_SIZE + offset)) == (ssize_t)size &&
           fsync(port->file) == 0;
}

static bool erase_file(void *context, unsigned bank) {
    static const uint8_t erased[BANK_SIZE];
    return write_file(context, bank, 0, erased, sizeof erased);
}

static uint32_t read_clock(void *context) {
    (void)context;
    struct timespec now;
    clock_gettime(STEADY_CLOCK, &now);
    return (uint32_t)now.tv_sec * 1000 + (uint32_t)(now.tv_nsec / 1000000);
}

static bool fill_random(void *context, uint8_t *data, size_t size) {
    (void)context;
    return getentropy(data, size) == 0;
}

/* A new file's name must outlast a power cut too. */
static bool sync_folder(const char *file) {
    char path[PATH_MAX];
    int folder = realpath(file, path) ? open(dirname(path), O_RDONLY | O_CLOEXEC) : -1;
    if (folder < 0) {
        return false;
    }
    bool synced = fsync(folder) == 0;
    close(folder);
    return synced;
}

/* So that a mistyped name cannot erase some other file. */
static bool is_state_file(int file) {
    off_t size = lseek(file, 0, SEEK_END);
    errno = EEXIST;
    return size == (off_t)2 * BANK_SIZE ||
           (size == 0 && ftruncate(file, (off_t)2 * BANK_SIZE) == 0 && fsync(file) == 0);
}

bool roost_posix_open(roost_posix *port, const char *gateway, const char *file) {
    *port = (roost_posix){
        .transport = {.context = port, .send = send_datagram, .receive = receive_datagram, .locate = locate},
        .storage =
            {.context = port, .read = read_file, .write = write_file, .erase = erase_file, .bank_size = BANK_SIZE},
        .clock = {.milliseconds = read_clock},
        .random = {.fill = fill_random},
        .socket = -1,
        .file = -1,
        .gateway = gateway,
    };
    endpoint unused;
    if (!parse(gateway, &unused)) {
        errno = EINVAL;
        return false;
    }
    port->file = open(file, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (port->file >= 0 && flock(port->file, LOCK_EX | LOCK_NB) == 0 && is_state_file(port->file) &&
        sync_folder(file)) {
        return true;
    }
    int cause = errno;
    roost_posix_close(port);
    errno = cause;
    return false;
}

void roost_posix_wait(const roost_posix *port, uint32_t milliseconds, bool listening) {
    struct pollfd watched = {.fd = listening ? port->socket : -1, .events = POLLIN};
    (void)poll(&watched, 1, milliseconds < INT_MAX ? (int)milliseconds : INT_MAX);
}

void roost_posix_close(roost_posix *port) {
    if (port->socket >= 0) {
        close(port->socket);
    }
    if (port->file >= 0) {
        close(port->file);
    }
    if (port->addresses) {
        freeaddrinfo(port->addresses);
    }
    port->socket = port->file = -1;
    port->addresses = NULL;
}
