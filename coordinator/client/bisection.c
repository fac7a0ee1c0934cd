#include "coordinator/client/bisection.h"

/* The JIT nearest to the middle of [low, high) that may be usable; `high` if there is none. */
static unsigned choose(const struct probe_result *results, unsigned low, unsigned high)
{
    unsigned middle = low + (high - low) / 2;
    for (unsigned distance = 0; low < high && distance <= middle - low; distance++) {
        if (results[middle - distance].kind != PROBE_UNUSABLE)
            return middle - distance;
        if (middle + distance < high && results[middle + distance].kind != PROBE_UNUSABLE)
            return middle + distance;
    }
    return high;
}

struct bisection bisection_of(const struct probe_result *results, unsigned count)
{
    unsigned first_bad = 0;
    while (first_bad < count && results[first_bad].kind != PROBE_BAD)
        first_bad++;

    struct bisection search = {.high = count};
    for (;; search.depth++) {
        search.next = choose(results, search.low, search.high);
        search.is_done = search.next == search.high;
        if (search.is_done)
            break;
        if (search.next >= first_bad)
            search.high = search.next;
        else if (results[search.next].kind == PROBE_GOOD)
            search.low = search.next + 1;
        else
            break;
    }
    return search;
}

unsigned bisection_first_fall(const struct probe_result *results, unsigned count)
{
    const struct probe_result *last_bad = NULL;
    for (unsigned jit = 0; jit < count; jit++) {
        const struct probe_result *seen = &results[jit];
        if (last_bad && (seen->kind == PROBE_GOOD ||
                         (seen->kind == PROBE_BAD && seen->figure < last_bad->figure)))
            return jit;
        if (seen->kind == PROBE_BAD)
            last_bad = seen;
    }
    return count;
}
