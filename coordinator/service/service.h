/* A long-lived coordinator that workers and clients reach over the network. Beside the store,
 * its state folder holds what service_start() writes, readable by the owner alone:
 *
 *   farm.key       for workers
 *   submit.token   for the nightly job; other users get named tokens
 *   read.token     for those who only look
 */
#pragma once

#include "coordinator/routes/routes.h"
#include "coordinator/service/uptime.h"
#include "coordinator/store/retention.h"

#define SERVICE_DEFAULT_PORT 7420

struct service_config {
    const char *state_folder;
    const char *key_file;     /* NULL for the state folder's, which is made if need be */
    const char *host;         /* an IP address */
    unsigned port;            /* 0 for any free one */
    unsigned task_port;       /* 0 for the one after `port`, or any free one if that is 0 */
    const char *task_address; /* the HOST:PORT that workers are told, if not their URL's host */
    const char *certificate_file;
    const char *private_key_file;
    uint64_t lease_ms; /* 0 for the default */
    bool reissue_stragglers;
    struct retention retention;
};

struct service {
    struct route_context routes;
    struct farm_key key;

    struct uptime uptime;
    GError *failure; /* of the uptime, until service_wait() reports it */
    struct retention retention;
    GThread *collector;
    GAsyncQueue *stop_order;
    atomic_bool is_stopping;
};

/* Takes up the runs that were unfinished when the folder's last service ended. End it with
 * service_stop(), whether this succeeds or not. */
bool service_start(struct service *service, const struct service_config *config, GError **error);
/* Returns on SIGTERM or SIGINT, or fails when the store can no longer be written. */
bool service_wait(struct service *service, GError **error);
void service_stop(struct service *service);
