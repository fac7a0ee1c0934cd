#include <stdio.h>

#include "cli/source.h"
#include "coordinator/client/remote.h"

extern const struct command command_cancel;

static bool cancel(struct source *source, GStrv operands, GError **error)
{
    if (g_strv_length(operands) != 1)
        return error_input(error, "name one run; 'jitfarm status' lists them");
    if (!source->url)
        return error_input(error, "give --farm URL; to stop a local run, interrupt its command");
    int64_t id;
    if (!command_read_run(operands[0], &id, error) || !source_open(source, ACCESS_RUN, error))
        return false;
    g_autofree char *reason = g_strconcat("cancelled by ", g_get_user_name(), NULL);
    json_auto_t *status = remote_cancel(source->farm, id, reason, error);
    if (status)
        printf("Run %" JSON_INTEGER_FORMAT " is cancelled\n",
               json_integer_value(json_object_get(status, "id")));
    return status != NULL;
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct source source = {0};
    g_autofree GOptionEntry *entries = source_entries(&source);
    g_auto(GStrv) operands =
        command_parse(&command_cancel, argv, (const GOptionEntry *[]){entries, NULL}, error);
    if (operands)
        cancel(&source, operands, error);
    source_fini(&source);
    return EXIT_OK;
}

const struct command command_cancel = {
    .name = "cancel",
    .operands = "RUN",
    .summary = "Stop a run on a farm; its finished shards stay cached",
    .example = "jitfarm cancel --farm https://farm.example.com:7420 12",
    .run = run,
};
