#include "coordinator/runs/status.h"
#include "cli/follow.h"
#include "cli/print.h"
#include "coordinator/client/remote.h"
#include "dashboards/terminal/status_text.h"

#define RUNS_LISTED 20

extern const struct command command_status;

struct flags {
    struct source source;
    gboolean wait, workers, json;
};

/* An `id` of -1 lists the newest runs. */
static json_t *local_runs(const char *state_folder, int64_t id, GError **error)
{
    struct store *store = store_open_to_read(state_folder, error);
    if (!store)
        return NULL;
    json_t *runs = id < 0 ? status_of_runs(store, NULL,
                                           &(struct run_search){.count = RUNS_LISTED,
                                                                .before = INT64_MAX,
                                                                .until_ms = INT64_MAX},
                                           error)
                          : json_pack("[o]", status_of_run(store, NULL, id, error));
    store_close(store);
    return runs;
}

static json_t *farm_runs(const struct flags *flags, int64_t id, GError **error)
{
    struct http_client *farm = flags->source.farm;
    if (id < 0) {
        json_auto_t *answer = http_client_json(
            farm, "GET", "/api/v1/runs?limit=" G_STRINGIFY(RUNS_LISTED), NULL, error);
        return answer ? json_pack("O?", json_object_get(answer, "runs")) : NULL;
    }
    json_auto_t *run = remote_status(farm, id, error);
    if (!run || !flags->wait)
        return json_pack("[O]", run);
    id = json_integer_value(json_object_get(run, "id"));
    return follow_run(&flags->source, id, false, error)
               ? json_pack("[o]", remote_status(farm, id, error))
               : NULL;
}

static bool print_status(const struct flags *flags, int64_t id, GError **error)
{
    struct http_client *client = flags->source.farm;
    json_auto_t *runs =
        client ? farm_runs(flags, id, error) : local_runs(flags->source.state, id, error);
    json_auto_t *farm =
        runs && client ? http_client_json(client, "GET", "/api/v1/farm", NULL, error) : NULL;
    if (!runs || (client && !farm))
        return false;
    if (flags->json) {
        json_auto_t *whole = json_pack("{s:O, s:O*}", "runs", runs, "farm", farm);
        return print_json(whole, error);
    }
    g_autofree char *text = status_text(runs, farm, flags->workers);
    return print_text(text, error);
}

static bool status(struct flags *flags, GStrv operands, GError **error)
{
    if (g_strv_length(operands) > 1 || (flags->wait && !operands[0]))
        return error_input(error, "name one run");
    if ((flags->wait || flags->workers) && !flags->source.url)
        return error_input(error, "--wait and --workers go with --farm");
    int64_t id = -1;
    return (!operands[0] || command_read_run(operands[0], &id, error)) &&
           source_open(&flags->source, ACCESS_READ, error) && print_status(flags, id, error);
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct flags flags = {0};
    g_autofree GOptionEntry *source = source_entries(&flags.source);
    const GOptionEntry own[] = {
        FLAG_SWITCH("wait", &flags.wait, "Follow the run until it has ended"),
        FLAG_SWITCH("workers", &flags.workers, "List every worker"),
        FLAG_SWITCH("json", &flags.json, "Print JSON"),
        {0},
    };
    g_auto(GStrv) operands =
        command_parse(&command_status, argv, (const GOptionEntry *[]){source, own, NULL}, error);
    if (operands)
        status(&flags, operands, error);
    source_fini(&flags.source);
    return EXIT_OK;
}

const struct command command_status = {
    .name = "status",
    .operands = "[RUN]",
    .summary = "List the newest runs, or one, and a farm's workers",
    .example = "jitfarm status --farm https://farm.example.com:7420 --wait 12",
    .run = run,
};
