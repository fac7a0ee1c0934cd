#include "tests/support/rows.h"

#include <stdio.h>

#include "tests/support/unit.h"

static void side_from_sketch(struct row_side *side, const char *sketch)
{
    g_auto(GStrv) parts = g_strsplit(sketch, ":", 2);
    if (parts[0] && outcome_parse(parts[0], &side->outcome)) {
        side->note = g_strdup(parts[1]);
        return;
    }
    side->outcome = OUTCOME_COMPILED;
    assert_true(metrics_parse(&side->metrics, sketch));
}

void row_from_sketch(struct row *row, const struct row_sketch *sketch, unsigned number)
{
    const char *tier = sketch->tier ? sketch->tier : "FullOpts";
    *row = (struct row){
        .context = g_strdup_printf("%u", number),
        .method = g_strdup(sketch->method),
        .tier = g_strdup(tier),
        .minopts = strcmp(tier, "Tier0") == 0 || strcmp(tier, "MinOpts") == 0,
    };
    side_from_sketch(&row->sides[SIDE_BASE], sketch->base);
    side_from_sketch(&row->sides[SIDE_DIFF], sketch->diff);
    row_set_status(row, sketch->status);
}

static bool one_in(GRand *random, int count)
{
    return g_rand_int_range(random, 0, count) == 0;
}

static void side_at_random(struct row_side *side, GRand *random)
{
    static const char *const metrics[] = {METRIC_PERFSCORE, METRIC_SPILLS, METRIC_SPILL_WEIGHT,
                                          "LoopsCloned", "memory.LSRA"};
    if (one_in(random, 12)) {
        side->outcome = g_rand_int_range(random, OUTCOME_MISSED, OUTCOME_COUNT);
        side->note = g_strdup_printf("reason %d", g_rand_int_range(random, 0, 3));
        return;
    }
    side->outcome = OUTCOME_COMPILED;
    metrics_set(&side->metrics, METRIC_BYTES, fixed_from_int(4 * g_rand_int_range(random, 1, 30)),
                false);
    for (size_t i = 0; i < G_N_ELEMENTS(metrics); i++) {
        fixed value = fixed_from_int(g_rand_int_range(random, 0, 6));
        if (i == 0)
            value = one_in(random, 50) ? value * 100000000000000000 : value * 5 / 4;
        if (!one_in(random, 10))
            metrics_set(&side->metrics, metrics[i], value, i < 2 && one_in(random, 3));
    }
}

void row_at_random(struct row *row, GRand *random, unsigned number)
{
    *row = (struct row){.context = g_strdup_printf("%u", number), .minopts = one_in(random, 4)};
    row->tier = g_strdup(row->minopts ? "Tier0" : "Tier1");
    if (!one_in(random, 20))
        row->method = g_strdup_printf("Type`1[int]:Method%d()", g_rand_int_range(random, 0, 40));
    side_at_random(&row->sides[SIDE_BASE], random);
    if (!one_in(random, 25))
        side_at_random(&row->sides[SIDE_DIFF], random);
    enum status other = g_rand_int_range(random, STATUS_CHANGED, STATUS_COUNT);
    row_set_status(row, one_in(random, 2) ? STATUS_CHANGED : other);
}

void report_add_sketches(struct report *report, const struct report_source *source,
                         const struct row_sketch *sketches, size_t count)
{
    struct summary *summary = summary_new();
    for (size_t i = 0; i < count; i++) {
        struct row row;
        row_from_sketch(&row, &sketches[i], i + 1);
        summary_add_row(summary, &row);
        report_add_row(report, source, &row);
        row_fini(&row);
    }
    report_add_summary(report, source, summary);
    summary_free(summary);
}

char *sketch_diff(const struct report_source *source G_GNUC_UNUSED, const struct row *row,
                  unsigned context_lines G_GNUC_UNUSED, void *data G_GNUC_UNUSED)
{
    return g_strdup_printf("-context %s\n+call %s\n", row->context, row->method ? row->method : "");
}

struct report *report_of_sketches(const struct row_sketch *sketches, size_t count)
{
    struct report *report = report_new();
    struct report_source source = {.target = "linux-x64", .collection = "sample.mch"};
    report_add_sketches(report, &source, sketches, count);
    report_finish(report, sketch_diff, NULL);
    return report;
}

void assert_text_holds(const char *text, const char *part, bool expected)
{
    if ((strstr(text, part) != NULL) == expected)
        return;
    (void)fputs(text, stderr);
    fail_msg("the text above %s \"%s\"", expected ? "lacks" : "holds", part);
}
