#include <stdio.h>

#include "cli/command.h"
#include "cli/print.h"
#include "coordinator/service/viewer.h"

extern const struct command command_serve;

static void serve(const char *state, unsigned port, GError **error)
{
    g_autofree char *state_folder = command_state_folder(state);
    struct service viewer;
    if (viewer_start(&viewer, state_folder, port, error)) {
        g_autofree char *link = viewer_link(&viewer);
        fprintf(stderr, "Showing the runs in %s until Ctrl-C. Open:\n", state_folder);
        if (print_text(link, error) && print_text("\n", error))
            service_wait(&viewer, error);
    }
    viewer_stop(&viewer);
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    char *state = NULL, *typed_port = NULL;
    const GOptionEntry entries[] = {
        command_state_flag(&state),
        FLAG_TEXT("port", &typed_port, "N", "The port on 127.0.0.1 (any free one)"),
        {0},
    };
    unsigned port = 0;
    if (command_parse_flags(&command_serve, argv, (const GOptionEntry *[]){entries, NULL}, error) &&
        command_read_amount("--port", typed_port, G_MAXUINT16, &port, error))
        serve(state, port, error);
    command_free_flags(entries);
    return EXIT_OK;
}

const struct command command_serve = {
    .name = "serve",
    .operands = "",
    .summary = "Explore this machine's runs in a browser",
    .example = "jitfarm serve --port 7400",
    .run = run,
};
