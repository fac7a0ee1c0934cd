/* The flags and the operand that pick a context of a stored run. */
#pragma once

#include "cli/command.h"
#include "coordinator/query/lookup.h"

typedef bool (*context_fn)(const struct stored_run *run, const struct found_row *match, void *data,
                           GError **error);

/* Parses these flags and `own`, and calls `on_context` for each target that has the context. It
 * frees what the flags of both tables stored. */
bool context_flags_visit(const struct command *command, char **argv, const GOptionEntry *own,
                         context_fn on_context, void *data, GError **error);
