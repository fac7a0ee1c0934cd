#include "coordinator/runs/reproduce.h"

#include "jit/crossgen2.h"
#include "jit/process.h"

char *reproduce_command(const struct plan *plan, unsigned shard, enum side side,
                        const struct pack_entry *entry)
{
    const struct plan_toolchain *planned = plan_toolchain_of(plan, shard, side);
    const struct plan_collection *collection = plan_collection_of(plan, shard);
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
