/* The port for POSIX systems: UDP, a state file, the system's clock and its randomness. */
#ifndef ROOST_POSIX_H
#define ROOST_POSIX_H

#include "roost/port.h"

#ifdef __cplusplus
extern "C" {
#endif

/* It must stay in place while it is open. */
typedef struct roost_posix {
    roost_transport transport;
    roost_storage storage;
    roost_clock clock;
    roost_random random;
    /* For an event loop of your own. It is -1 at first, and may change in any roost_poll. */
    int socket;

    /* Private. */
    int file;
    const char *gateway;
    struct addrinfo *addresses;
    unsigned choice;
    bool unanswered;
} roost_posix;

/* `gateway` is "coap://host" or "coap://host:port", and must outlive the port. Its name is looked up, which may block,
 * at each registration and after each silence. The file holds the private key: it is made for its owner alone, and
 * locked. Returns false with errno set: EINVAL for the address, EWOULDBLOCK if another node has the file,
 * EEXIST if it is some other kind of file. */
bool roost_posix_open(roost_posix *port, const char *gateway, const char *file);

/* Sleeps this long, or until a datagram arrives if `listening`. */
void roost_posix_wait(const roost_posix *port, uint32_t milliseconds, bool listening);

void roost_posix_close(roost_posix *port);

#ifdef __cplusplus
}
#endif

#endif
