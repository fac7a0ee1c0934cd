#include <stdio.h>

#include "cli/command.h"
#include "cli/doctor/checks.h"
#include "coordinator/store/audit.h"

#define INDENT "         "

extern const struct command command_doctor;

static void print_indented(const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    for (GStrv line = lines; *line; line++)
        printf(INDENT "%s\n", *line);
}

/* Runs a check and prints the result. False if it failed and every diff needs it. */
static bool examine(const struct check *check, const char *state_folder)
{
    g_autoptr(GError) problem = NULL;
    g_autofree char *found = check->run(state_folder, &problem);
    printf("%-8s %s: %s\n", found ? "ok" : "missing", check->name,
           found ? found : problem->message);
    if (found)
        return true;
    printf(INDENT "Needed for %s.\n", check->needed_by ? check->needed_by : "every diff");
    print_indented(check->remedy);
    return check->needed_by != NULL;
}

static int check_state(const char *state, GError **error)
{
    g_autofree char *state_folder = command_used_state_folder(state, error);
    g_autoptr(GPtrArray) findings = g_ptr_array_new_with_free_func(g_free);
    unsigned blob_count;
    bool has_finished = state_folder && audit_state(state_folder, &blob_count, findings, error);
    for (unsigned i = 0; i < findings->len; i++)
        puts(findings->pdata[i]);
    if (has_finished)
        printf("Checked the databases and %u files of %s: %s.\n", blob_count, state_folder,
               findings->len > 0 ? "see above" : "all are sound");
    return findings->len > 0 ? EXIT_FINDING : EXIT_OK;
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    g_autofree char *state = NULL;
    gboolean checks_state = FALSE;
    const GOptionEntry entries[] = {
        command_state_flag(&state),
        FLAG_SWITCH("check-state", &checks_state,
                    "Instead, check every stored file, and drop those that are damaged"),
        {0},
    };
    if (!command_parse_flags(&command_doctor, argv, (const GOptionEntry *[]){entries, NULL}, error))
        return EXIT_OK;
    if (checks_state)
        return check_state(state, error);
    g_autofree char *state_folder = command_state_folder(state);
    bool can_diff = true;
    for (const struct check *check = doctor_checks; check->name; check++)
        can_diff &= examine(check, state_folder);
    printf("\nThis machine %s run a diff.\n", can_diff ? "can" : "cannot");
    return can_diff ? EXIT_OK : EXIT_FINDING;
}

const struct command command_doctor = {
    .name = "doctor",
    .operands = "",
    .summary = "Say what this machine lacks, and how to get it",
    .example = "jitfarm doctor --state /scratch/jitfarm",
    .run = run,
};
