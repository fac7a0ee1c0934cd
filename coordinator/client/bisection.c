#include "coordinator/client/bisection.h"

/* The JIT nearest to the middle of [low, high) that may be usable; `high` if there is none. */
static unsigned choose(const struct sighting *sightings, unsigned low, unsigned high)
{
    unsigned middle = low + (high - low) / 2;
    for (unsigned distance = 0; low < high && distance <= middle - low; distance++) {
        if (sightings[middle - distance].kind != SIGHTING_UNUSABLE)
            return middle - distance;
        if (middle + distance < high && sightings[middle + distance].kind != SIGHTING_UNUSABLE)
            return middle + distance;
    }
    return high;
}

struct bisection bisection_of(const struct sighting *sightings, unsigned count)
{
    unsigned first_bad = 0;
    while (first_bad < count && sightings[first_bad].kind != SIGHTING_BAD)
        first_bad++;

    struct bisection search = {.high = count};
    for (;; search.depth++) {
        search.next = choose(sightings, search.low, search.high);
        search.is_done = search.next == search.high;
        if (search.is_done)
            break;
        if (search.next >= first_bad)
            search.high = search.next;
        else if (sightings[search.next].kind == SIGHTING_GOOD)
            search.low = search.next + 1;
        else
            break;
    }
    return search;
}

unsigned bisection_first_fall(const struct sighting *sightings, unsigned count)
{
    const struct sighting *last_bad = NULL;
    for (unsigned jit = 0; jit < count; jit++) {
        const struct sighting *seen = &sightings[jit];
        if (last_bad && (seen->kind == SIGHTING_GOOD ||
                         (seen->kind == SIGHTING_BAD && seen->figure < last_bad->figure)))
            return jit;
        if (seen->kind == SIGHTING_BAD)
            last_bad = seen;
    }
    return count;
}
