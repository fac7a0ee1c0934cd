/* --file: a run described in JSON, whose keys are the names of flags. docs/nightly.md has more. */
#pragma once

#include "cli/command.h"

#define RUN_FILE_VERSION 1

/* As command_parse(), with a --file flag. The file fills in the flags that the command line did
 * not set, and its "collections" are the operands if there were none. `tables` has at most
 * RUN_FILE_TABLES_MAX. */
#define RUN_FILE_TABLES_MAX 6
GStrv run_file_parse(const struct command *command, char **argv, const GOptionEntry *const *tables,
                     GError **error);
