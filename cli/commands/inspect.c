#include <inttypes.h>
#include <stdio.h>

#include "cli/command.h"
#include "jit/engines/superpmi/mch_index.h"

extern const struct command command_inspect;

static void print_index(const char *path, const struct mch_index *index)
{
    const struct target *target = mch_named_target(path);
    printf("%s: %u contexts\n", path, index->contexts);
    printf("  size:   %" PRIu64 " bytes; the largest context has %" PRIu64 "\n", index->bytes,
           index->largest_bytes);
    printf("  target: %s\n", target ? target->name : "not in its name");
    if (index->toc_problem)
        printf("  .mct:   %s\n", index->toc_problem);
    else
        printf("  .mct:   %s\n", index->toc_path ? "agrees with the records" : "none");
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    g_auto(GStrv) paths =
        command_parse(&command_inspect, argv, (const GOptionEntry *const[]){NULL}, error);
    if (!paths)
        return ERROR_INPUT;
    if (!*paths)
        return error_input(error, "name an .mch file to inspect");

    for (GStrv path = paths; *path && !*error; path++) {
        struct mch_index index;
        if (mch_index_read(&index, *path, NULL, NULL, error))
            print_index(*path, &index);
        mch_index_fini(&index);
    }
    return EXIT_OK;
}

const struct command command_inspect = {
    .name = "inspect",
    .operands = "FILE.mch...",
    .summary = "Count the contexts of a SuperPMI collection and check it for damage",
    .example = "jitfarm inspect libraries.pmi.linux.x64.checked.mch",
    .run = run,
};
