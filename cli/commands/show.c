#include <stdio.h>

#include "cli/context_flags.h"
#include "coordinator/results/listings.h"
#include "coordinator/results/reproduce.h"
#include "dashboards/terminal/context_text.h"
#include "jit/normal/listing_diff.h"
#include "protocol/blobs/blobs.h"
#include "worker/jobs/dump.h"

#define CONTEXT_LINES 3
#define ALL_LINES 1000000

extern const struct command command_show;

struct flags {
    char *side;
    gboolean full, comments, gc, addresses, dump;
};

static bool print_listing(const char *side, const struct context_listings *found, GError **error)
{
    struct text printed = found->printed[g_str_equal(side, "base") ? SIDE_BASE : SIDE_DIFF];
    if (printed.length == 0)
        return error_input(error, "the %s side has no listing of this context", side);
    fwrite(printed.data, 1, printed.length, stdout);
    return true;
}

static char *command_of(const struct plan *plan, const struct found_row *match,
                        const struct context_listings *found, enum side side)
{
    /* A binary comparison lists only the contexts that differ. */
    const struct context_entry unlisted = {.context = match->row.context};
    const struct context_entry *entry = listings_entry_for(found, side);
    return reproduce_command(plan, match->shard, side, entry ? entry : &unlisted);
}

static void print_diff(const struct flags *flags, const struct plan *plan,
                       const struct found_row *match, const struct context_listings *found)
{
    unsigned view = result_view_of(match->row.status) | (flags->comments ? VIEW_COMMENTS : 0) |
                    (flags->gc ? VIEW_GC : 0) |
                    (flags->addresses || !plan->mask_addresses ? VIEW_ADDRESSES : 0);
    g_autofree char *diff =
        listing_diff(found->printed, view, flags->full ? ALL_LINES : CONTEXT_LINES);
    g_autofree char *base = command_of(plan, match, found, SIDE_BASE);
    g_autofree char *other = command_of(plan, match, found, SIDE_DIFF);

    struct report_source source = plan_source_of(plan, match->shard);
    g_autofree char *text = context_text(&source, &match->row, diff, (const char *[]){base, other},
                                         command_wants_colour());
    fputs(text, stdout);
}

static GBytes *dump_side(const struct stored_run *run, const struct found_row *match,
                         enum side side, GError **error)
{
    const struct toolchain *toolchain =
        &plan_toolchain_of(run->plan, match->shard, side)->toolchain;
    struct dumper *dumper = reproduce_fetch_tools(run, toolchain, error)
                                ? dumper_new(run->blobs, toolchain, run->farm != NULL, error)
                                : NULL;
    g_autoptr(GBytes) record =
        dumper ? reproduce_record(run, match->shard, match->row.context, error) : NULL;
    GBytes *dump = record ? dumper_dump(dumper, text_of_bytes(record), error) : NULL;
    dumper_free(dumper);
    return dump;
}

static bool show_dumps(const struct flags *flags, const struct stored_run *run,
                       const struct found_row *match, GError **error)
{
    g_autoptr(GBytes) base = dump_side(run, match, SIDE_BASE, error);
    g_autoptr(GBytes) other = base ? dump_side(run, match, SIDE_DIFF, error) : NULL;
    if (!other)
        return false;
    struct context_listings dumps = {.printed = {text_of_bytes(base), text_of_bytes(other)}};
    if (flags->side)
        return print_listing(flags->side, &dumps, error);
    g_autofree char *diff = text_diff(dumps.printed[SIDE_BASE], dumps.printed[SIDE_DIFF],
                                      flags->full ? ALL_LINES : CONTEXT_LINES);
    g_autoptr(GString) text = g_string_new(*diff ? "" : "The two JitDumps are equal.\n");
    context_text_append_diff(text, diff, command_wants_colour());
    fputs(text->str, stdout);
    return true;
}

static bool show(const struct stored_run *run, const struct found_row *match, void *data,
                 GError **error)
{
    const struct flags *flags = data;
    if (flags->side && !g_str_equal(flags->side, "base") && !g_str_equal(flags->side, "diff"))
        return error_input(error, "--side is base or diff");
    if (flags->dump)
        return show_dumps(flags, run, match, error);
    struct listings *listings = listings_new(run);
    struct context_listings found;
    bool shown = listings_read(listings, match->shard, match->row.context, &found, error);
    if (shown && flags->side)
        shown = print_listing(flags->side, &found, error);
    else if (shown)
        print_diff(flags, run->plan, match, &found);
    listings_free(listings);
    return shown;
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct flags flags = {0};
    const GOptionEntry entries[] = {
        FLAG_SWITCH("full", &flags.full, "Show the whole method, not just what changed"),
        FLAG_SWITCH("comments", &flags.comments, "Show comments"),
        FLAG_SWITCH("gc", &flags.gc, "Show GC liveness"),
        FLAG_SWITCH("addresses", &flags.addresses, "Show addresses"),
        FLAG_TEXT("side", &flags.side, "SIDE",
                  "Print the base or the diff listing, as the JIT wrote it"),
        FLAG_SWITCH("dump", &flags.dump,
                    "Compile a context of an .mch again, and show its JitDump"),
        {0},
    };
    context_flags_visit(&command_show, argv, entries, show, &flags, error);
    return EXIT_OK;
}

const struct command command_show = {
    .name = "show",
    .operands = "CONTEXT|METHOD",
    .summary = "Print one context's diff, and the commands that reproduce it",
    .example = "jitfarm show --target linux-arm64 'Enumerable:Sum(System.Collections'",
    .run = run,
};
