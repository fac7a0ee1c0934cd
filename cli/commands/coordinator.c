#include "base/log.h"
#include "cli/retention_flags.h"
#include "coordinator/service/service.h"
#include "protocol/wire/http_client.h"

#define LEASE_MAX_S 3600

extern const struct command command_coordinator;

struct flags {
    char *state, *key_file, *listen, *port, *task_port, *task_address;
    char *certificate, *private_key, *lease_s;
    gboolean no_reissue;
    struct retention_flags retention;
};

static bool read_config(const struct flags *flags, struct service_config *config, GError **error)
{
    *config = (struct service_config){.key_file = flags->key_file,
                                      .host = flags->listen ? flags->listen : "127.0.0.1",
                                      .port = SERVICE_DEFAULT_PORT,
                                      .task_address = flags->task_address,
                                      .certificate_file = flags->certificate,
                                      .private_key_file = flags->private_key,
                                      .reissue_stragglers = !flags->no_reissue};
    if (!flags->certificate != !flags->private_key)
        return error_input(error, "--tls-cert and --tls-key go together");
    if (flags->task_address &&
        !g_regex_match_simple("^([-.\\w]+|\\[[[:xdigit:]:]+\\]):\\d+$", flags->task_address, 0, 0))
        return error_input(error, "--task-address is HOST:PORT, not '%s'", flags->task_address);
    unsigned lease_s = 0;
    bool ok = command_read_amount("--port", flags->port, G_MAXUINT16, &config->port, error) &&
              command_read_count("--task-port", flags->task_port, G_MAXUINT16, &config->task_port,
                                 error) &&
              command_read_count("--lease-s", flags->lease_s, LEASE_MAX_S, &lease_s, error) &&
              retention_flags_read(&flags->retention, &config->retention, error);
    config->lease_ms = (uint64_t)lease_s * 1000;
    return ok;
}

static void serve(const struct flags *flags, GError **error)
{
    struct service_config config;
    if (!read_config(flags, &config, error))
        return;
    g_autofree char *state_folder = command_state_folder(flags->state);
    config.state_folder = state_folder;
    log_enable();
    struct service service;
    if (service_start(&service, &config, error)) {
        log_line("runs and tokens are in %s", state_folder);
        if (!config.certificate_file && !http_host_is_loopback(config.host))
            log_line(
                "warning: without --tls-cert, tokens and files cross the network in the clear");
        service_wait(&service, error);
    }
    service_stop(&service);
}

static int run(int argc G_GNUC_UNUSED, char **argv, GError **error)
{
    struct flags flags = {0};
    const GOptionEntry own[] = {
        command_state_flag(&flags.state),
        FLAG_TEXT("listen", &flags.listen, "IP", "The address to listen on (127.0.0.1)"),
        FLAG_TEXT("port", &flags.port, "N", "The HTTP port; 0 for any free one (7420)"),
        FLAG_TEXT("task-port", &flags.task_port, "N",
                  "The port for workers' messages (--port + 1)"),
        FLAG_TEXT("task-address", &flags.task_address, "HOST:PORT",
                  "Where workers reach that port, if not on the host of their URL"),
        FLAG_TEXT("key-file", &flags.key_file, "FILE", "Use this key, not the state folder's"),
        FLAG_TEXT("tls-cert", &flags.certificate, "FILE", "Serve HTTPS with this PEM certificate"),
        FLAG_TEXT("tls-key", &flags.private_key, "FILE", "The certificate's private key"),
        FLAG_TEXT("lease-s", &flags.lease_s, "N",
                  "Reassign a worker's task after this long a silence (30)"),
        FLAG_SWITCH("no-reissue", &flags.no_reissue, "Never give a straggler to a second worker"),
        {0},
    };
    g_autofree GOptionEntry *retention = retention_flags_entries(&flags.retention);
    if (command_parse_flags(&command_coordinator, argv,
                            (const GOptionEntry *[]){own, retention, NULL}, error))
        serve(&flags, error);
    command_free_flags(own);
    command_free_flags(retention);
    return EXIT_OK;
}

const struct command command_coordinator = {
    .name = "coordinator",
    .operands = "",
    .summary = "Serve a farm: take runs from clients and hand their tasks to workers",
    .example = "jitfarm coordinator --state /var/lib/jitfarm --listen 0.0.0.0 --tls-cert farm.pem "
               "--tls-key farm-key.pem",
    .run = run,
};
