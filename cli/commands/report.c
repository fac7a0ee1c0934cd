#include "cli/deliver.h"

extern const struct command command_report;

static int report(const struct deliver_flags *flags, const char *state, GStrv operands,
                  GError **error)
{
    if (g_strv_length(operands) > 1)
        return error_input(error, "name one run");
    g_autofree char *state_folder = command_state_folder(state);
    int64_t id;
    if (!command_read_run(operands[0], &id, error) || !deliver_flags_check(flags, error))
        return EXIT_OK;
    return deliver_report(flags, state_folder, id, error);
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct deliver_flags flags = {0};
    g_autofree char *state = NULL;
    g_autofree GOptionEntry *deliver = deliver_flags_entries(&flags);
    const GOptionEntry own[] = {command_state_flag(&state), {0}};
    g_auto(GStrv) operands =
        command_parse(&command_report, argv, (const GOptionEntry *[]){deliver, own, NULL}, error);
    int status = operands ? report(&flags, state, operands, error) : EXIT_OK;
    deliver_flags_fini(&flags);
    return status;
}

const struct command command_report = {
    .name = "report",
    .operands = "[RUN]",
    .summary = "Write the report of a stored run again",
    .example = "jitfarm report 12 --all-rows --out out",
    .run = run,
};
