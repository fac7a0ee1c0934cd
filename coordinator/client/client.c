#include "coordinator/client/client.h"

#include "coordinator/client/remote.h"

struct stored_run *client_load_run(const struct client *client, int64_t id, GError **error)
{
    if (client->farm)
        return remote_load(client->farm, id, client->blobs, error);
    struct store *store = store_open_to_read(client->state_folder, error);
    struct stored_run *run = store ? runs_load(store, id, error) : NULL;
    store_close(store);
    return run;
}

struct stored_run *client_carry_out(const struct client *client, struct plan *plan, GError **error)
{
    int64_t id;
    return client->execute(plan, &id, client->data, error) ? client_load_run(client, id, error)
                                                           : NULL;
}
