#include "coordinator/http/server.h"

#include <microhttpd.h>

#include "base/log.h"
#include "coordinator/http/listener.h"
#include "coordinator/http/worker_routes.h"

#define CONNECTIONS_MAX 8192u
#define CONNECTION_MEMORY_BYTES ((size_t)128 << 10)
#define IDLE_TIMEOUT_S 120u
#define BEARER "Bearer "

struct http_server {
    struct MHD_Daemon *daemon;
    struct farm_key key;
    char *token_folder;
    struct worker_routes_data worker_data;
    GArray *tables; /* struct http_route_table */
    char *certificate;
    char *private_key;
    char *url;
};

/* A request on its way in. */
struct arrival {
    struct http_request request;
    char *path;
    const struct http_route *route;
    uint64_t body_bytes;
};

static void clear_parameters(struct http_request *request)
{
    for (size_t i = 0; i < HTTP_PARAMETERS_MAX; i++)
        g_clear_pointer(&request->parameters[i], g_free);
}

/* The path is still escaped, so an escaped slash stays inside its segment. */
static bool match(const char *pattern, const char *path, struct http_request *request)
{
    clear_parameters(request);
    for (size_t count = 0; *pattern; pattern++) {
        if (*pattern != '*') {
            if (*pattern != *path++)
                return false;
            continue;
        }
        g_assert(count < HTTP_PARAMETERS_MAX);
        const char *end = strchrnul(path, '/');
        if (end == path || !(request->parameters[count++] = g_uri_unescape_segment(path, end, "")))
            return false;
        path = end;
    }
    return *path == '\0';
}

static const struct http_route *find_route(const struct http_server *server, const char *method,
                                           const char *path, struct http_request *request)
{
    if (g_str_equal(method, "HEAD"))
        method = "GET";
    for (unsigned i = 0; i < server->tables->len; i++) {
        struct http_route_table table = g_array_index(server->tables, struct http_route_table, i);
        request->data = table.data;
        for (const struct http_route *route = table.routes; route->method; route++)
            if (g_str_equal(route->method, method) && match(route->pattern, path, request))
                return route;
    }
    return NULL;
}

static void refuse_size(struct arrival *arrival)
{
    http_reply_error(&arrival->request, MHD_HTTP_CONTENT_TOO_LARGE,
                     "the body is larger than the limit of %" G_GUINT64_FORMAT " bytes",
                     arrival->route->body_max_bytes);
}

/* Sets what the request's token allows. */
static bool identify(const struct http_server *server, struct http_request *request, GError **error)
{
    const char *credentials = http_request_header(request, "Authorization");
    if (!credentials || g_ascii_strncasecmp(credentials, BEARER, strlen(BEARER)) != 0)
        return true;
    const char *text = credentials + strlen(BEARER);
    request->access = key_access_of(&server->key, text);
    struct token token;
    if (request->access != ACCESS_PUBLIC || !server->token_folder || !key_parse_token(text, &token))
        return true;
    struct store *store = store_open(server->token_folder, error);
    bool was_read = store && tokens_find(store, token.text, &request->token, error);
    store_close(store);
    if (*request->token.name)
        request->access = ACCESS_RUN;
    return was_read;
}

/* Replies only to refuse. */
static void admit(const struct http_server *server, struct arrival *arrival)
{
    struct http_request *request = &arrival->request;
    const char *length = http_request_header(request, "Content-Length");
    g_autoptr(GError) error = NULL;
    if (!arrival->route) {
        http_reply_error(request, MHD_HTTP_NOT_FOUND, "there is no such route");
    } else if (!identify(server, request, &error)) {
        log_line("cannot check a token: %s", error->message);
        http_reply_error(request, MHD_HTTP_INTERNAL_SERVER_ERROR,
                         "the coordinator cannot read its tokens; its log says why");
    } else if (request->access == ACCESS_PUBLIC && arrival->route->access != ACCESS_PUBLIC) {
        http_reply_error(request, MHD_HTTP_UNAUTHORIZED,
                         "the key or token is missing, was revoked, or is not this farm's");
        http_reply_header(request, "WWW-Authenticate", "Bearer realm=\"jitfarm\"");
    } else if (request->access < arrival->route->access) {
        http_reply_error(request, MHD_HTTP_FORBIDDEN,
                         "this needs a named token or the submit token");
    } else if (length && g_ascii_strtoull(length, NULL, 10) > arrival->route->body_max_bytes) {
        refuse_size(arrival);
    }
}

static void reply_failure(struct arrival *arrival, const GError *error)
{
    bool is_input = error_code_of(error) == ERROR_INPUT;
    if (!is_input)
        log_line("%s %s failed: %s", arrival->route->method, arrival->route->pattern,
                 error->message);
    http_reply_error(&arrival->request,
                     is_input ? MHD_HTTP_BAD_REQUEST : MHD_HTTP_INTERNAL_SERVER_ERROR, "%s",
                     error->message);
}

/* No reply can be sent in the middle of a body: after a failure the rest is read and dropped,
 * and past the limit the connection is closed. */
static bool take_chunk(struct arrival *arrival, struct text chunk)
{
    struct http_request *request = &arrival->request;
    arrival->body_bytes += chunk.length;
    if (arrival->body_bytes > arrival->route->body_max_bytes)
        return false;
    g_autoptr(GError) error = NULL;
    if (!arrival->route->receive)
        g_string_append_len(request->body, chunk.data, (gssize)chunk.length);
    else if (!request->response && !arrival->route->receive(request, chunk, &error))
        reply_failure(arrival, error);
    return true;
}

static enum MHD_Result on_request(void *server, struct MHD_Connection *connection,
                                  const char *path G_GNUC_UNUSED, const char *method,
                                  const char *version G_GNUC_UNUSED, const char *chunk,
                                  size_t *chunk_length, void **state)
{
    struct arrival *arrival = *state;
    struct http_request *request = &arrival->request;
    g_autoptr(GError) error = NULL;
    if (!request->connection) {
        request->connection = connection;
        arrival->route = find_route(server, method, arrival->path, request);
        admit(server, arrival);
        if (!request->response)
            return MHD_YES;
    } else if (*chunk_length) {
        struct text text = {chunk, *chunk_length};
        *chunk_length = 0;
        return take_chunk(arrival, text) ? MHD_YES : MHD_NO;
    } else if (!request->response && !arrival->route->handle(request, &error)) {
        reply_failure(arrival, error);
    }
    return MHD_queue_response(connection, request->status, request->response);
}

/* Only here is the path seen as it was sent. */
static void *on_target(void *server G_GNUC_UNUSED, const char *target,
                       struct MHD_Connection *connection G_GNUC_UNUSED)
{
    struct arrival *arrival = g_new0(struct arrival, 1);
    arrival->path = target ? g_strndup(target, strcspn(target, "?")) : g_strdup("");
    arrival->request.body = g_string_new(NULL);
    return arrival;
}

static void on_completed(void *server G_GNUC_UNUSED,
                         struct MHD_Connection *connection G_GNUC_UNUSED, void **state,
                         enum MHD_RequestTerminationCode code G_GNUC_UNUSED)
{
    struct arrival *arrival = g_steal_pointer(state);
    if (!arrival)
        return;
    struct http_request *request = &arrival->request;
    clear_parameters(request);
    g_string_free(request->body, TRUE);
    if (request->upload)
        request->free_upload(request->upload);
    g_clear_pointer(&request->response, MHD_destroy_response);
    g_free(arrival->path);
    g_free(arrival);
}

static bool load_certificate(struct http_server *server, const struct http_config *config,
                             GError **error)
{
    return !config->certificate_file ||
           (g_file_get_contents(config->certificate_file, &server->certificate, NULL, error) &&
            g_file_get_contents(config->private_key_file, &server->private_key, NULL, error)) ||
           error_blame_input(error);
}

static bool start_daemon(struct http_server *server, const struct http_config *config,
                         GError **error)
{
    /* The socket is made here, because the library would not say why it could not. */
    unsigned port = config->port;
    int fd = listener_open(config->host, &port, error);
    if (fd < 0)
        return false;
    const struct MHD_OptionItem tls[] = {
        {MHD_OPTION_HTTPS_MEM_CERT, 0, server->certificate},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, server->private_key},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, (void *)"NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
        {MHD_OPTION_END, 0, NULL},
    };
    bool is_tls = server->certificate != NULL;
    /* A thread for each connection, so that one slow disk write or query delays no other. */
    unsigned flags = MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_THREAD_PER_CONNECTION | MHD_USE_ITC |
                     (is_tls ? MHD_USE_TLS : 0);
    server->daemon = MHD_start_daemon(
        flags, 0, NULL, NULL, on_request, server, MHD_OPTION_LISTEN_SOCKET, fd,
        MHD_OPTION_URI_LOG_CALLBACK, on_target, NULL, MHD_OPTION_NOTIFY_COMPLETED, on_completed,
        NULL, MHD_OPTION_CONNECTION_LIMIT, CONNECTIONS_MAX, MHD_OPTION_CONNECTION_TIMEOUT,
        IDLE_TIMEOUT_S, MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_MEMORY_BYTES,
        MHD_OPTION_SIGPIPE_HANDLED_BY_APP, 1, MHD_OPTION_ARRAY,
        is_tls ? tls : &tls[G_N_ELEMENTS(tls) - 1], MHD_OPTION_END);
    if (!server->daemon && is_tls)
        return error_input(error, "%s and %s are not a PEM certificate and its unencrypted key",
                           config->certificate_file, config->private_key_file);
    if (!server->daemon)
        return error_system(error, "cannot start the HTTP server");
    server->url = g_uri_join(G_URI_FLAGS_NONE, is_tls ? "https" : "http", NULL, config->host, port,
                             "", NULL, NULL);
    return true;
}

struct http_server *http_server_start(const struct http_config *config, GError **error)
{
    struct http_server *server = g_new(struct http_server, 1);
    *server = (struct http_server){
        .key = *config->key,
        .token_folder = g_strdup(config->token_folder),
        .worker_data = {blobs_ref(config->blobs), g_strdup(config->dispatcher_address)},
        .tables = g_array_new(FALSE, FALSE, sizeof(struct http_route_table)),
    };
    struct http_route_table own = {worker_routes, &server->worker_data};
    g_array_append_val(server->tables, own);
    for (const struct http_route_table *table = config->tables; table && table->routes; table++)
        g_array_append_val(server->tables, *table);
    if (!load_certificate(server, config, error) || !start_daemon(server, config, error))
        g_clear_pointer(&server, http_server_stop);
    return server;
}

const char *http_server_url(const struct http_server *server)
{
    return server->url;
}

void http_server_stop(struct http_server *server)
{
    g_clear_pointer(&server->daemon, MHD_stop_daemon);
    g_array_unref(server->tables);
    blobs_unref(server->worker_data.blobs);
    g_free(server->worker_data.dispatcher_address);
    g_free(server->certificate);
    g_free(server->private_key);
    g_free(server->token_folder);
    g_free(server->url);
    g_free(server);
}
