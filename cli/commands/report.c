#include "base/files.h"
#include "cli/superpmi/details_report.h"

extern const struct command command_report;

static bool names_file(const char *operand)
{
    int64_t id;
    return !command_read_run(operand, &id, ERROR_NOT_NEEDED) &&
           (g_str_has_suffix(operand, ".csv") || files_is_plain(operand));
}

static int report(const struct output_flags *flags, struct source *source, GStrv operands,
                  GError **error)
{
    if (names_file(operands[0]))
        return details_report(flags, operands, error);
    if (g_strv_length(operands) > 1)
        return error_input(error, "name one run");
    int64_t id;
    if (!command_read_run(operands[0], &id, error) || !output_flags_check(flags, error) ||
        !source_open(source, ACCESS_READ, error))
        return EXIT_OK;
    return output_stored_run(flags, source, id, error);
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct output_flags flags = {0};
    struct source source = {0};
    g_autofree GOptionEntry *output = output_flags_entries(&flags);
    g_autofree GOptionEntry *own = source_entries(&source);
    g_auto(GStrv) operands =
        command_parse(&command_report, argv, (const GOptionEntry *[]){output, own, NULL}, error);
    int status = operands ? report(&flags, &source, operands, error) : EXIT_OK;
    output_flags_fini(&flags);
    source_fini(&source);
    return status;
}

const struct command command_report = {
    .name = "report",
    .operands = "[RUN | DETAILS.csv...]",
    .summary = "Write the report of a stored run again, or of superpmi's -details files",
    .example = "jitfarm report 12 --all-rows --out out",
    .run = run,
};
