#include "coordinator/service/uptime.h"

#include <sys/stat.h>

#include "coordinator/store/farm_record.h"

/* A file's time is the sign of life, so that an idle farm writes nothing to its store. */
static bool touch(struct uptime *uptime, GError **error)
{
    uptime->alive_ms = store_now_ms();
    return futimens(uptime->lock, NULL) == 0 ||
           error_errno(error, "cannot touch %s/" FARM_LOCK_NAME, uptime->state_folder);
}

static bool store_outage(const struct uptime *uptime, bool is_start, GError **error)
{
    struct store *store = store_open(uptime->state_folder, error);
    if (!store)
        return false;
    int64_t now_ms = store_now_ms();
    store_begin(store);
    bool has_record = !is_start || farm_record_resume(store, uptime->alive_ms);
    if (has_record && uptime->alive_ms)
        farm_record_add_outage(store, MIN(uptime->alive_ms, now_ms), now_ms);
    bool is_stored = store_commit(store, error);
    store_close(store);
    return is_stored;
}

bool uptime_start(struct uptime *uptime, GError **error)
{
    return store_outage(uptime, true, error) && touch(uptime, error);
}

bool uptime_beat(struct uptime *uptime, GError **error)
{
    bool was_frozen = store_now_ms() - uptime->alive_ms >= FARM_OUTAGE_MIN_MS;
    return (!was_frozen || store_outage(uptime, false, error)) && touch(uptime, error);
}
