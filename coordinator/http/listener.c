#include "coordinator/http/listener.h"

#include <netdb.h>
#include <unistd.h>

static bool bind_and_listen(int fd, const struct addrinfo *address, unsigned *port)
{
    struct sockaddr_in6 bound = {0}; /* an IPv4 address has its port in the same place */
    socklen_t size = sizeof bound;
    if (setsockopt(fd, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(fd, address->ai_addr, address->ai_addrlen) != 0 || listen(fd, SOMAXCONN) != 0 ||
        getsockname(fd, (struct sockaddr *)&bound, &size) != 0)
        return false;
    *port = ntohs(bound.sin6_port);
    return true;
}

int listener_open(const char *host, unsigned *port, GError **error)
{
    g_autofree char *service = g_strdup_printf("%u", *port);
    const struct addrinfo hints = {.ai_flags = AI_NUMERICHOST, .ai_socktype = SOCK_STREAM};
    struct addrinfo *address;
    if (*port > G_MAXUINT16 || getaddrinfo(host, service, &hints, &address) != 0) {
        error_input(error, "'%s' and %u are not an IP address and a port", host, *port);
        return -1;
    }
    int fd = socket(address->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0 || !bind_and_listen(fd, address, port)) {
        error_errno(error, "cannot listen on %s, port %u", host, *port);
        if (fd >= 0)
            close(fd);
        fd = -1;
    }
    freeaddrinfo(address);
    return fd;
}
