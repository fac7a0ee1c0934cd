#include "jit/analysis/compare.h"

#include "base/scan.h"
#include "jit/estimate/estimate.h"
#include "jit/normal/normaliser.h"
#include "jit/pattern/pattern.h"

#define QUOTED_LINE_BYTES 60

struct comparer {
    bool mask_addresses;
    bool skip_estimates;
    struct estimator *estimator;
    struct normaliser *normalisers[SIDE_COUNT];
    struct listing parsed[SIDE_COUNT]; /* of the last row */
    bool unknown_lines_differ;
    bool identical; /* then only the base was parsed */
};

struct comparer *comparer_new(bool mask_addresses)
{
    struct comparer *comparer = g_new(struct comparer, 1);
    *comparer = (struct comparer){
        .mask_addresses = mask_addresses,
        .estimator = estimator_new(),
        .normalisers = {normaliser_new(), normaliser_new()},
    };
    return comparer;
}

void comparer_free(struct comparer *comparer)
{
    if (!comparer)
        return;
    estimator_free(comparer->estimator);
    FOR_EACH_SIDE (side) {
        normaliser_free(comparer->normalisers[side]);
        listing_fini(&comparer->parsed[side]);
    }
    g_free(comparer);
}

void comparer_skip_estimates(struct comparer *comparer)
{
    comparer->skip_estimates = true;
}

const struct listing *comparer_last_listing(const struct comparer *comparer, enum side side)
{
    return &comparer->parsed[comparer->identical ? SIDE_BASE : side];
}

static void estimate(const struct comparer *comparer, struct listing *listing)
{
    if (listing->method && !comparer->skip_estimates)
        estimator_measure(comparer->estimator, listing);
}

static void name_row(struct row *row, const struct listing *listing)
{
    g_free(row->method);
    g_free(row->tier);
    row->method = g_strdup(listing->method);
    row->tier = g_strdup(listing->tier);
    row->minopts = listing->minopts;
}

static void parse_side(struct row_side *side, struct listing *listing, struct text text)
{
    if (side->outcome == OUTCOME_UNSTABLE)
        listing_parse(listing, text); /* for its name, and one run's figures */
    if (side->outcome != OUTCOME_COMPILED)
        return;
    bool found = listing_parse(listing, text);
    if (found && listing->state == LISTING_WHOLE)
        return;
    side->outcome = OUTCOME_DAMAGED;
    g_free(side->note);
    side->note =
        g_strdup(found ? listing_describe_damage(listing->state) : "no listing was printed");
}

static void add_new_figures(struct metrics *into, const struct metrics *from, bool estimates_only)
{
    for (unsigned i = 0; i < from->count; i++) {
        const struct figure *figure = &from->figures[i];
        if ((figure->estimated || !estimates_only) && !metrics_find(into, figure->metric))
            metrics_set_figure(into, figure);
    }
}

/* Leaves each side's normal form in its normaliser. *same_code says that the machine code is equal
 * but for addresses, so that the base's estimates hold for both sides. */
static enum status judge(struct comparer *comparer, const struct listing *listings, bool *same_code)
{
    struct fingerprint prints[SIDE_COUNT];
    FOR_EACH_SIDE (side) {
        normaliser_read(comparer->normalisers[side], &listings[side], 0);
        normaliser_fingerprint(comparer->normalisers[side], &prints[side]);
    }
    enum status status =
        fingerprint_compare(&prints[SIDE_BASE], &prints[SIDE_DIFF], comparer->mask_addresses);
    comparer->unknown_lines_differ = prints[SIDE_BASE].code_bytes == prints[SIDE_DIFF].code_bytes &&
                                     prints[SIDE_BASE].facets[FACET_UNKNOWN_LINES] !=
                                         prints[SIDE_DIFF].facets[FACET_UNKNOWN_LINES];
    *same_code = status == STATUS_ADDRESS_ONLY ||
                 (status != STATUS_CHANGED && prints[SIDE_BASE].facets[FACET_CODE_BYTES] ==
                                                  prints[SIDE_DIFF].facets[FACET_CODE_BYTES]);
    return status;
}

/* Another size means other code, except where an arm64 address takes one movk more or fewer. */
static bool plainly_changed(const struct listing *base, const struct listing *diff)
{
    return metrics_find(&base->metrics, METRIC_BYTES)->value !=
               metrics_find(&diff->metrics, METRIC_BYTES)->value &&
           !scan_find(base->text, "movk") && !scan_find(diff->text, "movk");
}

static enum status compare_whole(struct comparer *comparer, struct listing *listings)
{
    struct listing *base = &listings[SIDE_BASE];
    struct listing *diff = &listings[SIDE_DIFF];
    bool same_code = false;
    enum status status = comparer->skip_estimates && plainly_changed(base, diff)
                             ? STATUS_CHANGED
                             : judge(comparer, listings, &same_code);
    bool same_figures_printed = base->metrics.count == diff->metrics.count;
    if (same_code && same_figures_printed) {
        estimate(comparer, base);
        add_new_figures(&diff->metrics, &base->metrics, true);
    } else if (!comparer->skip_estimates) {
        estimator_measure_pair(comparer->estimator, base, diff);
    }
    if (perfscore_forms_clash(base->perfscore_form, diff->perfscore_form))
        perfscore_set_apart(base->perfscore_form == PERFSCORE_WITH_SIZE ? &base->metrics
                                                                        : &diff->metrics);
    return status;
}

/* Needs the normal forms that judge() left. */
static void explain(const struct comparer *comparer, struct row *row)
{
    struct text code[SIDE_COUNT];
    FOR_EACH_SIDE (side)
        code[side] = normaliser_text(comparer->normalisers[side]);
    pattern_find(row, comparer->parsed[SIDE_BASE].arch, code);
}

/* A line that cannot be parsed may be code, or another program's output. If two listings of one
 * size differ in such lines, neither `same` nor `changed` can be claimed. */
static void reject_unknown_lines(struct comparer *comparer, struct row *row)
{
    FOR_EACH_SIDE (side) {
        struct text line = normaliser_unknown_line(comparer->normalisers[side]);
        if (line.length == 0)
            continue;
        g_autofree char *quoted =
            g_utf8_make_valid(line.data, (gssize)MIN(line.length, QUOTED_LINE_BYTES));
        for (char *c = quoted; *c; c++)
            *c = g_ascii_iscntrl(*c) ? ' ' : *c;
        row->sides[side].outcome = OUTCOME_DAMAGED;
        g_free(row->sides[side].note);
        row->sides[side].note = g_strdup_printf("has a line that is not understood: %s", quoted);
        metrics_fini(&comparer->parsed[side].metrics);
    }
}

static bool both_compiled(const struct row *row)
{
    return row->sides[SIDE_BASE].outcome == OUTCOME_COMPILED &&
           row->sides[SIDE_DIFF].outcome == OUTCOME_COMPILED;
}

void comparer_fill_row(struct comparer *comparer, struct row *row,
                       const struct text listings[SIDE_COUNT])
{
    struct listing *parsed = comparer->parsed;
    FOR_EACH_SIDE (side)
        listing_fini(&parsed[side]);
    parse_side(&row->sides[SIDE_BASE], &parsed[SIDE_BASE], listings[SIDE_BASE]);
    bool identical = both_compiled(row) && scan_same(listings[SIDE_BASE], listings[SIDE_DIFF]);
    comparer->identical = identical;
    if (!identical)
        parse_side(&row->sides[SIDE_DIFF], &parsed[SIDE_DIFF], listings[SIDE_DIFF]);
    if (parsed[SIDE_BASE].method || parsed[SIDE_DIFF].method)
        name_row(row, &parsed[parsed[SIDE_BASE].method ? SIDE_BASE : SIDE_DIFF]);

    enum status verdict = STATUS_SAME;
    if (both_compiled(row) && !identical) {
        comparer->unknown_lines_differ = false;
        verdict = compare_whole(comparer, parsed);
        if (comparer->unknown_lines_differ)
            reject_unknown_lines(comparer, row);
        else if (verdict == STATUS_CHANGED && !comparer->skip_estimates)
            explain(comparer, row);
    } else {
        FOR_EACH_SIDE (side)
            estimate(comparer, &parsed[side]);
    }
    FOR_EACH_SIDE (side)
        add_new_figures(&row->sides[side].metrics, &comparer_last_listing(comparer, side)->metrics,
                        false);
    row_set_status(row, verdict);
}
