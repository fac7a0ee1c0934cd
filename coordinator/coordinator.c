#include "coordinator/coordinator.h"

#include "base/process.h"
#include "coordinator/store/state.h"

bool coordinator_start(struct coordinator *coordinator, const struct coordinator_config *config,
                       GError **error)
{
    *coordinator = (struct coordinator){0};
    /* Each worker takes two descriptors, and nanomsg spins when they run out. */
    process_raise_file_limit();
    g_autoptr(blobs_handle) blobs = state_open_blobs(config->state_folder, error);
    if (blobs && state_check_local(config->state_folder, error) &&
        state_make_reserve(config->state_folder, error))
        coordinator->manager = run_manager_new(config->state_folder, config->owner, error);
    if (!coordinator->manager)
        return false;

    struct dispatcher_config dispatcher = config->dispatcher;
    dispatcher.on_end = run_manager_take_end;
    dispatcher.data = coordinator->manager;
    coordinator->dispatcher = dispatcher_start(&dispatcher, error);
    if (!coordinator->dispatcher ||
        !run_manager_start(coordinator->manager, coordinator->dispatcher, error))
        return false;

    struct http_config http = config->http;
    http.key = dispatcher.key;
    http.blobs = blobs;
    if (!http.dispatcher_address)
        http.dispatcher_address = dispatcher.address;
    coordinator->server = http_server_start(&http, error);
    return coordinator->server != NULL;
}

void coordinator_stop(struct coordinator *coordinator)
{
    g_clear_pointer(&coordinator->server, http_server_stop);
    run_manager_stop(coordinator->manager);
    g_clear_pointer(&coordinator->dispatcher, dispatcher_stop);
    g_clear_pointer(&coordinator->manager, run_manager_free);
}
