#include "coordinator/results/reproduce.h"

#include "base/process.h"
#include "jit/engines/crossgen2/crossgen2.h"
#include "jit/engines/superpmi/mch.h"
#include "jit/engines/superpmi/superpmi.h"
#include "protocol/blobs/transfer.h"
#include "protocol/blobs/tree.h"

/* `context` is NULL for every context of the input. */
static char *superpmi_line(const struct plan *plan, unsigned shard, enum side side,
                           const char *input, const char *context)
{
    const struct plan_toolchain *planned = plan_toolchain_of(plan, shard, side);
    const struct toolchain *toolchain = &planned->toolchain;
    g_auto(GStrv) argv = superpmi_command(&(struct superpmi_call){
        .program = planned->program_path,
        .target = toolchain->target,
        .jits = {{planned->jit_path, toolchain->options, toolchain->forced_options}},
        .arguments = planned->typed_arguments,
        .listings = g_strcmp0(plan->joint_job, JOB_REPLAY) != 0,
        .context = context,
        .input = input,
    });
    return process_quote_command((const char *const *)argv);
}

char *reproduce_command_for_file(const struct plan *plan, unsigned shard, enum side side,
                                 const char *path)
{
    return superpmi_line(plan, shard, side, path, NULL);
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
    const struct shard_input *input = &plan_shard_at(run->plan, shard)->input;
    g_autoptr(GBytes) slice = read_blob(run, &input->content, error);
    g_autoptr(GArray) records = slice ? mch_split(text_of_bytes(slice), error) : NULL;
    guint64 number;
    if (!records ||
        !g_ascii_string_to_unsigned(context, 10, input->first_context,
                                    input->first_context + records->len - 1, &number, error))
        return NULL;
    struct text record = g_array_index(records, struct text, number - input->first_context);
    return g_bytes_new(record.data, record.length);
}

char *reproduce_command(const struct plan *plan, unsigned shard, enum side side,
                        const struct pack_entry *entry)
{
    const struct plan_toolchain *planned = plan_toolchain_of(plan, shard, side);
    const struct plan_collection *collection = plan_collection_of(plan, shard);
    if (planned->toolchain.engine == ENGINE_SUPERPMI)
        return superpmi_line(plan, shard, side, collection->path, entry->context);

    const struct shard_input *input = &plan_shard_at(plan, shard)->input;
    g_autofree char *assembly = g_build_filename(collection->path, input->name, NULL);
    g_auto(GStrv) argv = crossgen2_argv(&(struct crossgen2_command){
        .program = planned->program_path,
        .jit = planned->jit_path,
        .target = planned->toolchain.target,
        .minopts = input->minopts,
        .options = planned->toolchain.options,
        .arguments = planned->typed_arguments,
        .assembly = assembly,
        .reference_folders = collection->reference_folders,
        .image = "repro.ni",
        .repro = entry->repro,
    });
    return process_quote_command((const char *const *)argv);
}
