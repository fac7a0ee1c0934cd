#include "jit/engines/superpmi/pairing.h"

#include "base/scan.h"
#include "jit/listing/listing_line.h"

/* The JIT cuts very long lines short, so only the start of a name is compared. */
#define NAME_COMPARED_BYTES 1000
/* Stands in a name for bytes that were not UTF-8. The listing still has those bytes. */
#define REPLACEMENT_CHARACTER "\xEF\xBF\xBD"

/* `rest` follows the words of a header, and should be the name and then the tier or nothing. */
static bool starts_with_name(struct text rest, const char *method)
{
    size_t length = strlen(method);
    if (length > NAME_COMPARED_BYTES)
        return rest.length > NAME_COMPARED_BYTES &&
               memcmp(rest.data, method, NAME_COMPARED_BYTES) == 0;
    return scan_skip(&rest, method) && rest.length > 0 && g_ascii_isspace(rest.data[0]);
}

static bool may_belong(const GString *listing, const struct pairing_context *context)
{
    struct text rest = {listing->str, listing->len};
    if (!scan_past(&rest, LISTING_HEADER))
        return false;
    if (context->method && !strstr(context->method, REPLACEMENT_CHARACTER) &&
        !starts_with_name(rest, context->method))
        return false;
    /* A string literal in the code can look like a footer, so any of them may have the size. */
    while (scan_past(&rest, LISTING_FOOTER)) {
        uint64_t bytes;
        if (scan_integer(&rest, 10, &bytes) && bytes == (uint64_t)context->code_bytes)
            return true;
    }
    return false;
}

/* Gives each context the first listing that it can have, going forwards (`step` is 1) or
 * backwards (-1). False if the listings run out. */
static bool pair_greedily(const struct pairing_context *contexts, int count,
                          const GPtrArray *listings, int step, int *chosen)
{
    int total = (int)listings->len;
    int context = step > 0 ? 0 : count - 1;
    int paired = 0;
    for (int i = step > 0 ? 0 : total - 1; i >= 0 && i < total && paired < count; i += step) {
        if (may_belong(listings->pdata[i], &contexts[context])) {
            chosen[context] = i;
            context += step;
            paired++;
        }
    }
    return paired == count;
}

int *pairing_find(const struct pairing_context *contexts, unsigned count, const GPtrArray *listings)
{
    /* Every possible pairing lies between these two. */
    int *earliest = g_new0(int, count);
    g_autofree int *latest = g_new0(int, count);
    bool possible = pair_greedily(contexts, (int)count, listings, 1, earliest);
    if (possible && listings->len == count)
        return earliest;
    possible = possible && pair_greedily(contexts, (int)count, listings, -1, latest);
    for (unsigned i = 0; i < count; i++)
        if (!possible || earliest[i] != latest[i])
            earliest[i] = PAIRING_UNKNOWN;
    return earliest;
}
