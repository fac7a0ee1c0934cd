#include <stdio.h>

#include "cli/source.h"
#include "coordinator/runs/listings.h"
#include "coordinator/runs/lookup.h"
#include "coordinator/runs/reproduce.h"
#include "dashboards/context_text.h"
#include "jit/listing_diff.h"

#define CONTEXT_LINES 3
#define ALL_LINES 1000000

extern const struct command command_show;

struct flags {
    struct source source;
    char *run, *target, *collection, *side;
    gboolean full, comments, gc, addresses;
};

static bool print_listing(const char *side, const struct context_listings *found, GError **error)
{
    struct text printed = found->printed[g_str_equal(side, "base") ? SIDE_BASE : SIDE_DIFF];
    if (printed.length == 0)
        return error_input(error, "the %s side has no listing of this context", side);
    fwrite(printed.data, 1, printed.length, stdout);
    return true;
}

static void print_diff(const struct flags *flags, const struct plan *plan,
                       const struct found_row *match, const struct context_listings *found)
{
    unsigned view = result_view_of(match->row.status) | (flags->comments ? VIEW_COMMENTS : 0) |
                    (flags->gc ? VIEW_GC : 0) |
                    (flags->addresses || !plan->mask_addresses ? VIEW_ADDRESSES : 0);
    g_autofree char *diff =
        listing_diff(found->printed, view, flags->full ? ALL_LINES : CONTEXT_LINES);
    const struct pack_entry *entry =
        found->entries[found->entries[SIDE_BASE] ? SIDE_BASE : SIDE_DIFF];
    g_autofree char *base = entry ? reproduce_command(plan, match->shard, SIDE_BASE, entry) : NULL;
    g_autofree char *other = entry ? reproduce_command(plan, match->shard, SIDE_DIFF, entry) : NULL;

    struct report_source source = plan_source_of(plan, match->shard);
    g_autofree char *text = context_text(&source, &match->row, diff, (const char *[]){base, other},
                                         command_wants_colour());
    fputs(text, stdout);
}

static bool show_in(const struct flags *flags, const char *blob_folder,
                    const struct stored_run *stored, const char *wanted, GError **error)
{
    struct lookup lookup = {wanted, flags->target, flags->collection};
    g_autoptr(GArray) matches = lookup_rows(blob_folder, stored, &lookup, error);
    if (!matches)
        return false;
    struct listings *listings = listings_new(blob_folder, stored);
    bool shown = true;
    for (unsigned i = 0; shown && i < matches->len; i++) {
        const struct found_row *match = &g_array_index(matches, struct found_row, i);
        struct context_listings found;
        shown = listings_read(listings, match->shard, match->row.context, &found, error);
        if (shown && i > 0)
            putchar('\n');
        if (shown && flags->side)
            shown = print_listing(flags->side, &found, error);
        else if (shown)
            print_diff(flags, stored->plan, match, &found);
    }
    listings_free(listings);
    return shown;
}

static bool show(struct flags *flags, GStrv operands, GError **error)
{
    if (g_strv_length(operands) != 1 || !*operands[0])
        return error_input(error, "name one context, or a method by any part of its name");
    if (flags->side && !g_str_equal(flags->side, "base") && !g_str_equal(flags->side, "diff"))
        return error_input(error, "--side is base or diff");
    int64_t id;
    if (!command_read_run(flags->run, &id, error) ||
        !source_open(&flags->source, ACCESS_READ, error))
        return false;
    struct stored_run *stored = source_load(&flags->source, id, error);
    bool shown = stored && show_in(flags, flags->source.blob_folder, stored, operands[0], error);
    stored_run_free(stored);
    return shown;
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct flags flags = {0};
    const GOptionEntry entries[] = {
        FLAG_TEXT("run", &flags.run, "RUN", "The run's number (the latest)"),
        FLAG_TEXT("target", &flags.target, "OS-ARCH", "Only this target (all that have it)"),
        FLAG_TEXT("collection", &flags.collection, "NAME", "Only this collection"),
        FLAG_SWITCH("full", &flags.full, "Show the whole method, not just what changed"),
        FLAG_SWITCH("comments", &flags.comments, "Show comments"),
        FLAG_SWITCH("gc", &flags.gc, "Show GC liveness"),
        FLAG_SWITCH("addresses", &flags.addresses, "Show addresses"),
        FLAG_TEXT("side", &flags.side, "SIDE", "Print just base's or diff's listing, as it was"),
        {0},
    };
    g_autofree GOptionEntry *source = source_entries(&flags.source);
    g_auto(GStrv) operands =
        command_parse(&command_show, argv, (const GOptionEntry *[]){entries, source, NULL}, error);
    if (operands)
        show(&flags, operands, error);
    command_free_flags(entries);
    source_fini(&flags.source);
    return EXIT_OK;
}

const struct command command_show = {
    .name = "show",
    .operands = "CONTEXT|METHOD",
    .summary = "Print one context's diff, and the commands that reproduce it",
    .example = "jitfarm show --target linux-arm64 'Enumerable:Sum(System.Collections'",
    .run = run,
};
