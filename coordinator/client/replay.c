#include "coordinator/client/replay.h"

#define COMBINATIONS_MAX 1000

/* Replaces each of the combinations, which are GStrv, with one for each value of "K=V1,V2". */
static bool multiply(GPtrArray **combinations, const char *axis, GError **error)
{
    g_auto(GStrv) parts = g_strsplit(axis, "=", 2);
    g_auto(GStrv) values = parts[0] && parts[1] ? g_strsplit(parts[1], ",", -1) : NULL;
    if (!values || !*values)
        return error_input(error, "write --matrix '%s' as in JitStressRegs=1,2,8", axis);
    if ((uint64_t)(*combinations)->len * g_strv_length(values) > COMBINATIONS_MAX)
        return error_input(error, "the matrix has more than %d combinations", COMBINATIONS_MAX);
    g_autoptr(GPtrArray) before = *combinations;
    *combinations = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    for (unsigned i = 0; i < before->len; i++) {
        for (GStrv value = values; *value; value++) {
            g_autofree char *option = g_strconcat(parts[0], "=", *value, NULL);
            g_autoptr(GStrvBuilder) options = g_strv_builder_new();
            g_strv_builder_addv(options, before->pdata[i]);
            g_strv_builder_add(options, option);
            g_ptr_array_add(*combinations, g_strv_builder_end(options));
        }
    }
    return true;
}

static GPtrArray *expand_matrix(GStrv options, GStrv matrix, GError **error)
{
    g_autoptr(GPtrArray) combinations = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev);
    g_ptr_array_add(combinations, options ? g_strdupv(options) : g_new0(char *, 1));
    for (GStrv axis = matrix; axis && *axis; axis++)
        if (!multiply(&combinations, *axis, error))
            return NULL;
    return g_steal_pointer(&combinations);
}

static bool check_complete(const struct stored_run *run, GError **error)
{
    return run->state == RUN_COMPLETE ||
           (run->state == RUN_REFUSED ? error_input : error_system)(error, "%s", run->message);
}

bool replay_matrix(const struct client *client, struct plan_request request, GStrv matrix,
                   replay_fn on_run, void *data, GError **error)
{
    g_autoptr(GPtrArray) combinations =
        expand_matrix(request.sides[SIDE_DIFF].options, matrix, error);
    request.kind = &replay_kind;
    bool done = combinations != NULL;
    for (unsigned i = 0; done && i < combinations->len; i++) {
        request.sides[SIDE_DIFF].options = combinations->pdata[i];
        struct plan *plan = planner_plan(&request, client->state_folder, error);
        struct stored_run *run = plan ? client_carry_out(client, plan, error) : NULL;
        done = run && check_complete(run, error) && on_run(run, data, error);
        stored_run_free(run);
    }
    return done;
}
