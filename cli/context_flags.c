#include "cli/context_flags.h"

#include <stdio.h>

#include "cli/source.h"

struct flags {
    struct source source;
    char *run, *target, *collection;
};

static bool visit(struct flags *flags, GStrv operands, context_fn on_context, void *data,
                  GError **error)
{
    if (g_strv_length(operands) != 1 || !*operands[0])
        return error_input(error, "name one context, or a method by any part of its name");
    struct stored_run *run = source_open_named(&flags->source, flags->run, error);
    struct lookup lookup = {operands[0], flags->target, flags->collection};
    g_autoptr(GArray) matches = run ? lookup_rows(run, &lookup, error) : NULL;
    bool done = matches != NULL;
    for (unsigned i = 0; done && i < matches->len; i++) {
        if (i > 0)
            putchar('\n');
        done = on_context(run, &g_array_index(matches, struct found_row, i), data, error);
    }
    stored_run_free(run);
    return done;
}

bool context_flags_visit(const struct command *command, char **argv, const GOptionEntry *own,
                         context_fn on_context, void *data, GError **error)
{
    struct flags flags = {0};
    const GOptionEntry entries[] = {
        FLAG_TEXT("run", &flags.run, "RUN", "The run's number or fingerprint (the latest)"),
        FLAG_TEXT("target", &flags.target, "OS-ARCH", "Only this target (all that have it)"),
        FLAG_TEXT("collection", &flags.collection, "NAME", "Only this collection"),
        {0},
    };
    g_autofree GOptionEntry *source = source_entries(&flags.source);
    g_auto(GStrv) operands =
        command_parse(command, argv, (const GOptionEntry *[]){entries, own, source, NULL}, error);
    bool done = operands && visit(&flags, operands, on_context, data, error);
    command_free_flags(entries);
    command_free_flags(own);
    source_fini(&flags.source);
    return done;
}
