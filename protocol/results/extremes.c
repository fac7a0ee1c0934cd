#include "protocol/results/extremes.h"

#include <float.h>
#include <math.h>

#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

double steepness(fixed base, fixed diff)
{
    if (base == 0)
        return diff == 0 ? 0 : DBL_MAX;
    return fabs(fixed_to_double(diff - base) / fixed_to_double(base));
}

static bool outdoes(const struct mover *holder, enum extreme extreme, const char *method,
                    fixed base, fixed diff)
{
    if (!holder->method)
        return true;
    int order = 0;
    if (extreme == EXTREME_HEAVIEST)
        order = ORDER(base, holder->base);
    else if (extreme == EXTREME_STEEPEST_RISE)
        order = ORDER(steepness(base, diff), steepness(holder->base, holder->diff));
    if (order == 0)
        order = ORDER(ABS(diff - base), ABS(holder->diff - holder->base));
    if (order == 0)
        order = strcmp(holder->method, method);
    if (order == 0)
        order = base != holder->base ? ORDER(base, holder->base) : ORDER(diff, holder->diff);
    return order > 0;
}

static void offer(struct extremes *extremes, enum extreme extreme, const char *method, fixed base,
                  fixed diff)
{
    struct mover *holder = &extremes->movers[extreme];
    if (!outdoes(holder, extreme, method, base, diff))
        return;
    g_free(holder->method);
    *holder = (struct mover){g_strdup(method), base, diff};
}

void extremes_add(struct extremes *extremes, enum status status, const char *method, fixed base,
                  fixed diff)
{
    if (base > 0)
        offer(extremes, EXTREME_HEAVIEST, method, base, diff);
    if (status == STATUS_ADDRESS_ONLY || diff == base)
        return;
    offer(extremes, diff < base ? EXTREME_LARGEST_FALL : EXTREME_LARGEST_RISE, method, base, diff);
    if (diff > base)
        offer(extremes, EXTREME_STEEPEST_RISE, method, base, diff);
}

void extremes_merge(struct extremes *into, const struct extremes *from)
{
    for (enum extreme extreme = 0; extreme < EXTREME_COUNT; extreme++) {
        const struct mover *mover = &from->movers[extreme];
        if (mover->method)
            offer(into, extreme, mover->method, mover->base, mover->diff);
    }
}

void extremes_fini(struct extremes *extremes)
{
    for (enum extreme extreme = 0; extreme < EXTREME_COUNT; extreme++)
        g_clear_pointer(&extremes->movers[extreme].method, g_free);
}
