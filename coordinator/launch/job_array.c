#include "coordinator/launch/job_array.h"

#include "base/process.h"

#define CENSUS_FORMAT "--format=%T|%r|%k"
#define CENSUS_FIELDS 3

static const char *const final_states[] = {"BOOT_FAIL", "CANCELLED", "COMPLETED",     "DEADLINE",
                                           "FAILED",    "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED",
                                           "TIMEOUT",   NULL};

/* --parsable prints "ID" or "ID;CLUSTER", and a site's wrapper may print more around it. */
static bool read_id(struct job_array *array, const char *printed, GError **error)
{
    g_autoptr(GRegex) line =
        g_regex_new("^(\\d+)(?:;(\\S+))?$", G_REGEX_MULTILINE | G_REGEX_RAW, 0, ERROR_NOT_NEEDED);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(line, printed, 0, &match))
        return error_input(error, "sbatch printed no job number");
    array->id = g_match_info_fetch(match, 1);
    if (g_match_info_get_match_count(match) > 2)
        array->cluster = g_match_info_fetch(match, 2);
    return true;
}

bool job_array_submit(struct job_array *array, const char *script_path, unsigned size,
                      const char *const *arguments, GError **error)
{
    g_autofree char *range = g_strdup_printf("--array=1-%u", size);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "sbatch");
    g_strv_builder_addv(builder, (const char **)arguments);
    g_strv_builder_add_many(builder, "--parsable", range, script_path, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autofree char *printed = process_capture((const char *const *)argv, NULL, error);
    return printed && read_id(array, printed, error);
}

/* A filter such as $SQUEUE_PARTITION in the user's profile would hide our jobs. */
static char *run_unfiltered(const struct job_array *array, const char *const *command,
                            GError **error)
{
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, "env");
    g_auto(GStrv) names = g_listenv();
    for (GStrv name = names; *name; name++)
        if (g_str_has_prefix(*name, "SQUEUE_") || g_str_has_prefix(*name, "SCANCEL_"))
            g_strv_builder_add_many(builder, "-u", *name, NULL);
    g_strv_builder_addv(builder, (const char **)command);
    if (array->cluster)
        g_strv_builder_add_many(builder, "--clusters", array->cluster, NULL);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    return process_capture((const char *const *)argv, NULL, error);
}

static void keep_first(char **kept, const char *text)
{
    if (!*kept && *text && !g_str_equal(text, "(null)") && !g_str_equal(text, "None"))
        *kept = g_strdup(text);
}

static void count_job(struct job_census *census, const char *line)
{
    g_auto(GStrv) fields = g_strsplit(line, "|", CENSUS_FIELDS);
    if (g_strv_length(fields) < CENSUS_FIELDS)
        return;
    if (g_strv_contains(final_states, fields[0])) {
        keep_first(&census->ending, fields[0]);
        keep_first(&census->last_words, fields[2]);
    } else if (g_str_equal(fields[0], "PENDING")) {
        census->waiting++;
        keep_first(&census->reason, fields[1]);
    } else {
        census->active++;
    }
}

bool job_array_count(const struct job_array *array, struct job_census *census, GError **error)
{
    *census = (struct job_census){0};
    const char *command[] = {"squeue",      "--noheader", "--array", "--all", "--states=all",
                             CENSUS_FORMAT, "--jobs",     array->id, NULL};
    g_autoptr(GError) cause = NULL;
    g_autofree char *printed = run_unfiltered(array, command, &cause);
    /* Slurm forgets a job some minutes after its end. */
    if (!printed && !strstr(cause->message, "Invalid job id")) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    g_auto(GStrv) lines = g_strsplit(printed ? printed : "", "\n", -1);
    for (GStrv line = lines; *line; line++)
        count_job(census, *line);
    return true;
}

bool job_array_cancel(const struct job_array *array, GError **error)
{
    g_autofree char *printed =
        run_unfiltered(array, (const char *[]){"scancel", "--quiet", array->id, NULL}, error);
    return printed != NULL;
}

void job_array_fini(struct job_array *array)
{
    g_free(array->id);
    g_free(array->cluster);
}

void job_census_fini(struct job_census *census)
{
    g_free(census->reason);
    g_free(census->ending);
    g_free(census->last_words);
    *census = (struct job_census){0};
}
