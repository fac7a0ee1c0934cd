#include "coordinator/results/reproduce.h"

#include "base/process.h"
#include "coordinator/kinds/kind.h"
#include "protocol/blobs/transfer.h"
#include "protocol/blobs/tree.h"

static char *command_line(const struct plan *plan, unsigned shard, enum side side,
                          const struct context_entry *entry, const char *extracted_path)
{
    const struct plan_toolchain *planned = plan_toolchain_of(plan, shard, side);
    const struct plan_collection *collection = plan_collection_of(plan, shard);
    bool has_own_build = side == SIDE_DIFF && collection->diff_path;
    g_auto(GStrv) argv = planned->toolchain.engine->reproduce(&(struct reproduction){
        .toolchain = &planned->toolchain,
        .input = plan_input_of(plan, shard, side),
        .program = planned->program_path,
        .jit = planned->jit_path,
        .arguments = planned->typed_arguments,
        .collection = has_own_build ? collection->diff_path : collection->path,
        .reference_folders =
            has_own_build ? collection->diff_reference_folders : collection->reference_folders,
        .entry = entry,
        .extracted_path = extracted_path,
        .wants_listings = !run_kind_of(plan)->reproduces_without_listings,
    });
    return process_quote_command((const char *const *)argv);
}

char *reproduce_command(const struct plan *plan, unsigned shard, enum side side,
                        const struct context_entry *entry)
{
    if (plan_input_of(plan, shard, side)->is_absent)
        return g_strdup("# This build has no such assembly.");
    return command_line(plan, shard, side, entry, NULL);
}

char *reproduce_command_for_file(const struct plan *plan, unsigned shard, enum side side,
                                 const char *path)
{
    return command_line(plan, shard, side, NULL, path);
}

static bool fetch_file(const char *name G_GNUC_UNUSED, const struct digest *digest, void *data,
                       GError **error)
{
    const struct stored_run *run = data;
    return transfer_obtain(run->farm, digest, run->blobs, error);
}

static GBytes *read_blob(const struct stored_run *run, const struct digest *digest, GError **error)
{
    return transfer_obtain(run->farm, digest, run->blobs, error)
               ? blobs_read(run->blobs, digest, error)
               : NULL;
}

bool reproduce_fetch_tools(const struct stored_run *run, const struct toolchain *toolchain,
                           GError **error)
{
    g_autoptr(GBytes) tree = read_blob(run, &toolchain->tools, error);
    return tree && tree_read(text_of_bytes(tree), fetch_file, (void *)run, error);
}

GBytes *reproduce_record(const struct stored_run *run, unsigned shard, const char *context,
                         GError **error)
{
    const struct shard_input *input = plan_input_of(run->plan, shard, SIDE_DIFF);
    g_autoptr(GBytes) piece = read_blob(run, &input->content, error);
    return piece ? plan_engine_of(run->plan, shard)
                       ->extract(input, text_of_bytes(piece), context, error)
                 : NULL;
}
