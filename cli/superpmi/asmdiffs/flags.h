/* superpmi.py's flags for asmdiffs, in its own syntax. */
#pragma once

#include "cli/execute.h"
#include "cli/output.h"

/* Start it as zeroes. */
struct asmdiffs_flags {
    char *arch, *host_os, *build_type, *target_os, *target_arch, *mch_arch;
    char *core_root, *product_location, *spmi_location, *jit_name, *jit_ee_version;
    char *git_hash, *base_git_hash, *jit_paths[SIDE_COUNT], *screens[SIDE_COUNT];
    GStrv mch_files, private_stores, filters, options, side_options[SIDE_COUNT], metrics;
    char *contexts, *tag, *store, *compare;
    gboolean altjit, alignloops, gcinfo, debuginfo, diff_jit_dump, force_download, sequential;
    gboolean screen; /* also if a screening JIT is named */
    struct execute_flags execute;
    struct output_flags output;
};

bool asmdiffs_flags_parse(struct asmdiffs_flags *flags, const struct command *command, char **argv,
                          GError **error);
void asmdiffs_flags_fini(struct asmdiffs_flags *flags);

/* A side's JIT options, as K=V: `inherited`, then those that the switches stand for, then those
 * that were typed. Of two values for one option, the later counts. */
GStrv asmdiffs_flags_options(const struct asmdiffs_flags *flags, enum side side, GStrv inherited);
