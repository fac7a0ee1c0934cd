#include <stdio.h>

#include "base/files.h"
#include "base/printable.h"
#include "cli/context_flags.h"
#include "coordinator/kinds/kind.h"
#include "coordinator/results/listings.h"
#include "coordinator/results/reproduce.h"
#include "protocol/blobs/blobs.h"

extern const struct command command_repro;

/* Writes the context to a file of its own, and returns the file's absolute path. */
static char *write_record(const struct stored_run *run, const struct found_row *match,
                          const char *out, GError **error)
{
    const struct engine *engine = plan_engine_of(run->plan, match->shard);
    if (out && !g_str_has_suffix(out, engine->extracted_suffix)) {
        error_input(error, "%s recognises its input by the file name, so --out must end in %s",
                    engine->name, engine->extracted_suffix);
        return NULL;
    }
    g_autoptr(GBytes) record = reproduce_record(run, match->shard, match->row.context, error);
    g_autofree char *name =
        g_strdup_printf("repro-%s%s", match->row.context, engine->extracted_suffix);
    g_autofree char *path = files_absolute(out ? out : name);
    if (record && files_write(path, text_of_bytes(record), error))
        return g_steal_pointer(&path);
    error_blame_input(error);
    return NULL;
}

/* All but the command is a comment, so that the output can be given to a shell. */
static void print_side(const struct plan *plan, const struct found_row *match, enum side side,
                       char *command)
{
    const struct row_side *result = &match->row.sides[side];
    g_autofree char *note = printable(result->note ? result->note : "");
    if (side == SIDE_DIFF || run_kind_of(plan)->has_base)
        printf("# %s, %s: %s%s%s\n%s\n", side_name(side), plan_source_of(plan, match->shard).target,
               outcome_name(result->outcome), *note ? ": " : "", note, command);
    g_free(command);
}

static bool repro_record(const struct stored_run *run, const struct found_row *match,
                         const char *out, GError **error)
{
    g_autofree char *path = write_record(run, match, out, error);
    if (!path)
        return false;
    g_autofree char *shown = printable(path);
    printf("# Context %s is in %s\n", match->row.context, shown);
    FOR_EACH_SIDE (side)
        print_side(run->plan, match, side,
                   reproduce_command_for_file(run->plan, match->shard, side, path));
    return true;
}

static bool repro_method(const struct stored_run *run, const struct found_row *match,
                         GError **error)
{
    struct listings *listings = listings_new(run);
    struct context_listings found;
    bool read = listings_read(listings, match->shard, match->row.context, &found, error);
    if (read && listings_entry_for(&found, SIDE_BASE))
        FOR_EACH_SIDE (side)
            print_side(
                run->plan, match, side,
                reproduce_command(run->plan, match->shard, side, listings_entry_for(&found, side)));
    listings_free(listings);
    return read;
}

static bool repro(const struct stored_run *run, const struct found_row *match, void *data,
                  GError **error)
{
    const char *out = *(char **)data;
    if (plan_engine_of(run->plan, match->shard)->extract)
        return repro_record(run, match, out, error);
    if (out)
        return error_input(error, "a method of an assembly needs no file; leave out --out");
    return repro_method(run, match, error);
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    char *out = NULL;
    const GOptionEntry entries[] = {
        FLAG_TEXT("out", &out, "FILE.mc", "Where the context goes (repro-CONTEXT.mc)"),
        {0},
    };
    context_flags_visit(&command_repro, argv, entries, repro, &out, error);
    return EXIT_OK;
}

const struct command command_repro = {
    .name = "repro",
    .operands = "CONTEXT|METHOD",
    .summary = "Write one context to an .mc file, and print the commands that compile it",
    .example = "jitfarm repro --collection aspnet.run.linux.x64.checked.mch 15127",
    .run = run,
};
