#include <stdio.h>

#include "cli/request_flags.h"
#include "cli/screening.h"
#include "cli/superpmi/asmdiffs/artifacts.h"
#include "cli/superpmi/asmdiffs/discovery.h"
#include "dashboards/jit_analyze/named_metric.h"

extern const struct command command_asmdiffs;
extern const struct command command_analyze;

static bool check_metrics(GStrv metrics, GError **error)
{
    for (; metrics && *metrics; metrics++) {
        g_auto(GStrv) names = g_strsplit(*metrics, ",", -1);
        for (GStrv name = names; *name; name++)
            if (!named_metric_find(*name, error))
                return false;
    }
    return true;
}

/* Its exit status only says that there are diffs, which is no failure here. */
static void analyze(const char *folder, GStrv metrics, GError **error)
{
    g_autofree char *base = g_build_filename(folder, side_name(SIDE_BASE), NULL);
    g_autofree char *diff = g_build_filename(folder, side_name(SIDE_DIFF), NULL);
    g_autofree char *names = g_strjoinv(",", metrics);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add_many(words, "analyze", "--base", base, "--diff", diff, "--is-diffs-only",
                            "--metrics", names, "--note", folder, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(words);
    command_analyze.run((int)g_strv_length(argv), argv, error);
}

static struct plan *make_plan(const struct asmdiffs_flags *flags, const struct discovery *found,
                              GError **error)
{
    g_auto(GStrv) base_options =
        asmdiffs_flags_options(flags, SIDE_BASE, found->inherited_options[SIDE_BASE]);
    g_auto(GStrv) diff_options =
        asmdiffs_flags_options(flags, SIDE_DIFF, found->inherited_options[SIDE_DIFF]);
    struct plan_request request = {
        .sides = {{found->jits[SIDE_BASE], found->superpmi, base_options, NULL},
                  {found->jits[SIDE_DIFF], found->superpmi, diff_options, NULL}},
        .collections = found->collections,
        .targets = (char *[]){(char *)found->target->name, NULL},
        .contexts = flags->contexts,
    };
    struct plan *plan = request_flags_read_comparing(flags->compare, &request.kind, error)
                            ? planner_plan(&request, flags->execute.source.state, error)
                            : NULL;
    if (plan && found->baseline_warning)
        plan_add_notice(plan, NOTICE_WARNING, "%s", found->baseline_warning);
    return plan;
}

static int compare(struct asmdiffs_flags *flags, const struct discovery *found, GError **error)
{
    if (!flags->output.out)
        flags->output.out = g_build_filename(found->spmi_location, "jitfarm", NULL);
    if (!output_flags_check(&flags->output, error))
        return EXIT_OK;
    struct plan *plan = make_plan(flags, found, error);
    int64_t id;
    if (!plan || !screening_execute(found->screens, &flags->execute, plan, &id, error))
        return EXIT_OK;

    g_autoptr(GString) written = g_string_new(NULL);
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    struct artifacts artifacts = {flags, found->spmi_location, written, folders};
    flags->output.write_more = artifacts_write;
    flags->output.more_data = &artifacts;
    int status = output_own_run(&flags->output, &flags->execute.source, id, error);
    for (unsigned i = 0; flags->metrics && !*error && i < folders->len; i++)
        analyze(folders->pdata[i], flags->metrics, error);
    fputs(written->str, stdout);
    return status;
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct asmdiffs_flags flags = {0};
    struct discovery found = {0};
    int status = EXIT_OK;
    if (asmdiffs_flags_parse(&flags, &command_asmdiffs, argv, error) &&
        check_metrics(flags.metrics, error) && execute_flags_check(&flags.execute, error) &&
        discovery_run(&found, &flags, error))
        status = compare(&flags, &found, error);
    discovery_fini(&found);
    asmdiffs_flags_fini(&flags);
    return status;
}

const struct command command_asmdiffs = {
    .name = "asmdiffs",
    .operands = "",
    .summary = "Do what 'superpmi.py asmdiffs' does, with its flags (one dash or two)",
    .example = "jitfarm asmdiffs -target_os linux -target_arch arm64 -filter benchmarks aspnet",
    .run = run,
};
