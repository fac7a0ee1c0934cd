#include <stdio.h>

#include "cli/command.h"
#include "cli/superpmi/download_meter.h"
#include "cli/superpmi/downloads/checkout.h"

extern const struct command command_fetch;

struct flags {
    char *version, *commit, *build_type, *folder, *store;
    GStrv targets, filters;
    gboolean force;
};

static bool fetch_jit(const struct flags *flags, const struct remote_store *store, const char *root,
                      const struct target *target, GError **error)
{
    const char *build_type = checkout_build_type(flags->build_type, error);
    if (!build_type)
        return false;
    g_autofree char *commit = checkout_resolve(root, flags->commit);
    g_autofree char *name = remote_store_jit_name(target);
    unsigned skipped;
    g_autofree char *path =
        remote_store_fetch_jit(store, (char *[]){commit, NULL}, build_type, name, &skipped, error);
    if (path)
        puts(path);
    return path != NULL;
}

static bool fetch_collections(const struct flags *flags, const struct remote_store *store,
                              const struct target *target, GError **error)
{
    struct remote_store_collections wanted = {flags->version, target, flags->filters};
    g_auto(GStrv) paths = remote_store_fetch_collections(store, &wanted, error);
    for (GStrv path = paths; path && *path; path++)
        puts(*path);
    return paths != NULL;
}

static bool fetch(struct flags *flags, GError **error)
{
    g_autofree char *root = checkout_find();
    if (!flags->targets)
        flags->targets = g_strsplit(target_host()->name, " ", 1);
    if (!flags->version && !flags->commit) {
        if (!root)
            return error_input(error, "outside a checkout of dotnet/runtime, give --jit-ee-version "
                                      "for collections or --commit for a baseline JIT");
        if (!(flags->version = checkout_jit_ee_version(root, NULL, error)))
            return false;
    }
    g_autofree char *folder = checkout_spmi_location(root, flags->folder);
    struct remote_store store = {
        .url = flags->store, .spmi_location = folder, .force = flags->force};
    struct download_meter meter = {0};
    download_meter_attach(&meter, &store);
    for (GStrv name = flags->targets; *name; name++) {
        const struct target *target = target_find(*name, error);
        if (!target || (flags->commit && !fetch_jit(flags, &store, root, target, error)) ||
            (flags->version && !fetch_collections(flags, &store, target, error)))
            return false;
    }
    return true;
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct flags flags = {0};
    const GOptionEntry entries[] = {
        FLAG_TEXT("jit-ee-version", &flags.version, "GUID",
                  "Fetch the collections of this version (the checkout's)"),
        FLAG_LIST("filter", &flags.filters, "TEXT",
                  "Only collections whose name holds this; may be repeated"),
        FLAG_TEXT("commit", &flags.commit, "HASH", "Fetch the rolling build's JIT of this commit"),
        FLAG_TEXT("build-type", &flags.build_type, "TYPE",
                  "That JIT's build type: Checked (the default) or Release"),
        FLAG_LIST("target", &flags.targets, "OS-ARCH",
                  "The target to fetch for; may be repeated (this machine)"),
        FLAG_TEXT("into", &flags.folder, "DIR",
                  "Where the files go (the checkout's artifacts/spmi, or ./spmi)"),
        FLAG_TEXT("store", &flags.store, "URL",
                  "The store's address ($JITFARM_SPMI_STORE, or the JIT team's)"),
        FLAG_SWITCH("force", &flags.force, "Fetch files again even if they are here"),
        {0},
    };
    g_auto(GStrv) operands =
        command_parse(&command_fetch, argv, (const GOptionEntry *[]){entries, NULL}, error);
    if (operands && *operands)
        error_input(error, "fetch takes no operands; see 'jitfarm fetch --help'");
    else if (operands)
        fetch(&flags, error);
    command_free_flags(entries);
    return EXIT_OK;
}

const struct command command_fetch = {
    .name = "fetch",
    .operands = "",
    .summary = "Download published SuperPMI collections and baseline JITs, and print their paths",
    .example = "jitfarm fetch --target linux-arm64 --filter benchmarks",
    .run = run,
};
