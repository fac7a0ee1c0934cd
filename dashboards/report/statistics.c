#include "dashboards/report/statistics.h"

#include <math.h>

/* With fewer contexts, it is unremarkable that one is more than half of the sum. */
#define HEAVYWEIGHT_MIN_CONTEXTS 5

void spread_add(struct spread *spread, enum status status, fixed base, fixed diff)
{
    if (base == diff)
        return;
    GArray **ratios = &spread->ratios[__builtin_ctz(scope_of_status(status))][diff > base];
    if (!*ratios)
        *ratios = g_array_new(false, false, sizeof(float));
    float ratio = (float)tally_ratio(base, diff);
    g_array_append_val(*ratios, ratio);
}

void spread_fini(struct spread *spread)
{
    for (int scope = 0; scope < TALLY_SCOPES; scope++)
        for (int rose = 0; rose < 2; rose++)
            g_clear_pointer(&spread->ratios[scope][rose], g_array_unref);
}

/* Quickselect, since sorting half a million ratios for each median would be most of a report's
 * time. Reorders `values`. */
static float select_rank(float *values, long count, long rank)
{
    for (long low = 0, high = count - 1; low < high;) {
        float pivot = values[g_random_int_range((int)low, (int)high + 1)];
        long left = low;
        long right = high;
        while (left <= right) {
            while (values[left] < pivot)
                left++;
            while (values[right] > pivot)
                right--;
            if (left <= right) {
                float swapped = values[left];
                values[left++] = values[right];
                values[right--] = swapped;
            }
        }
        if (right < rank)
            low = left;
        if (rank < left)
            high = right;
    }
    return values[rank];
}

/* The ratio at `rank` from the lowest, or NaN if the spread lacks some of those around it. */
static double ratio_at(const struct statistics *statistics, const struct spread *spread,
                       enum scope scopes, uint64_t rank)
{
    uint64_t first_rise = statistics->sums.count - statistics->rises.count;
    bool rose = rank >= first_rise;
    if (!rose && rank >= statistics->falls.count)
        return 1;

    g_autoptr(GArray) ratios = g_array_new(false, false, sizeof(float));
    for (int scope = 0; spread && scope < TALLY_SCOPES; scope++) {
        const GArray *part = spread->ratios[scope][rose];
        if (part && (scopes & (1U << scope)))
            g_array_append_vals(ratios, part->data, part->len);
    }
    if (ratios->len != (rose ? statistics->rises.count : statistics->falls.count))
        return NAN;
    return select_rank(&g_array_index(ratios, float, 0), ratios->len,
                       (long)(rose ? rank - first_rise : rank));
}

static struct percent median_of(const struct statistics *statistics, const struct spread *spread,
                                enum scope scopes)
{
    uint64_t count = statistics->sums.count;
    if (count == 0)
        return (struct percent){0};
    double ratio = ratio_at(statistics, spread, scopes, count / 2);
    if (count % 2 == 0)
        ratio = (ratio + ratio_at(statistics, spread, scopes, count / 2 - 1)) / 2;
    return isnan(ratio) ? (struct percent){0} : (struct percent){true, 100 * (ratio - 1)};
}

struct statistics statistics_of(const struct tally *tally, const struct spread *spread,
                                enum scope scopes)
{
    struct statistics statistics = {
        .sums = tally_sums(tally, scopes, MOVE_ANY),
        .falls = tally_sums(tally, scopes, MOVE_DOWN),
        .rises = tally_sums(tally, scopes, MOVE_UP),
    };
    statistics.change = sums_percent(statistics.sums);
    statistics.geomean = sums_geomean(statistics.sums);
    statistics.median = median_of(&statistics, spread, scopes);
    return statistics;
}

int percent_sign(struct percent percent)
{
    if (!percent.known || fabs(percent.value) < 0.005)
        return 0;
    return percent.value < 0 ? -1 : 1;
}

struct caveats caveats_of(const struct tally *tally, const struct extremes *extremes)
{
    struct caveats caveats = {0};
    struct sums all = tally_sums(tally, SCOPE_ALL, MOVE_ANY);
    const struct mover *heaviest = &extremes->movers[EXTREME_HEAVIEST];
    if (heaviest->method && all.count >= HEAVYWEIGHT_MIN_CONTEXTS &&
        heaviest->base > all.base - heaviest->base)
        caveats.heavyweight = heaviest;

    struct sums falls = tally_sums(tally, SCOPE_CODEGEN, MOVE_DOWN);
    struct sums rises = tally_sums(tally, SCOPE_CODEGEN, MOVE_UP);
    fixed net = sums_delta(falls) + sums_delta(rises);
    const struct mover *furthest =
        &extremes->movers[net < 0 ? EXTREME_LARGEST_FALL : EXTREME_LARGEST_RISE];
    if (net == 0 || falls.count + rises.count < 2 || !furthest->method)
        return caveats;

    struct sums diffs = tally_sums(tally, SCOPE_DIFFS, MOVE_ANY);
    int geomean_sign = percent_sign(sums_geomean(diffs));
    caveats.disagree = geomean_sign * sums_delta(diffs) < 0;
    fixed own = ABS(furthest->diff - furthest->base);
    if (caveats.disagree || own > sums_delta(rises) - sums_delta(falls) - own)
        caveats.owner = furthest;
    return caveats;
}
