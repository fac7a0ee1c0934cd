/* Finds out which listing belongs to which context. A listing does not say.
 *
 * Listings come in the order of the contexts, and every context that gave code printed one. There
 * may be more: a context can miss after its listing is complete, or be compiled twice. So the true
 * pairing is among those that keep the order and agree in size and name. A context gets a listing
 * only if all of those pairings give it the same one. */
#pragma once

#include <stdint.h>

#include "base/text.h"

#define PAIRING_UNKNOWN (-1)

/* What superpmi says of a context that gave code. */
struct pairing_context {
    int64_t code_bytes;
    const char *method; /* NULL if it gives no name */
};

/* `listings` holds whole listings, as GString. For each context, returns an index into it or
 * PAIRING_UNKNOWN. Free the array with g_free(). */
int *pairing_find(const struct pairing_context *contexts, unsigned count,
                  const GPtrArray *listings);
