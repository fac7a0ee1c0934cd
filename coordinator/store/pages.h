/* Answers about an ended run that take long to work out, kept for as long as the run is. Only the
 * build of jitfarm that stored one finds it again, since another might answer differently. */
#pragma once

#include "coordinator/store/store.h"

void pages_add(struct store *store, int64_t run, const char *name, const char *text);
/* NULL if there is none. */
char *pages_find(struct store *store, int64_t run, const char *name);
