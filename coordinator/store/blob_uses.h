/* blobs.db: when each blob was last used, and which version of its file was found sound. It is
 * apart from store.db so that an upload never waits for a run's transaction. Losing it costs
 * only a new check of each blob. */
#pragma once

#include "coordinator/store/store.h"

/* It opens the database when it is first used. */
struct blob_index *blob_uses_new_index(const char *state_folder);

/* For collecting blobs. See store_open_to_read() for `only_reads`. */
struct store *blob_uses_open(const char *state_folder, bool only_reads, GError **error);
/* 0 for a blob that was not used since the database was made. */
int64_t blob_uses_last_ms(struct store *uses, const struct digest *digest);
/* Unless it was used after that time. */
void blob_uses_forget(struct store *uses, const struct digest *digest, int64_t unused_since_ms);
