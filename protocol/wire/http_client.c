#include "protocol/wire/http_client.h"

#include <curl/curl.h>
#include <stdio.h>
#include <unistd.h>

#include "protocol/wire/key.h"
#include "protocol/wire/message.h"
#include "protocol/wire/proxy.h"

#define CONNECT_TIMEOUT_S 10L
#define STALL_TIMEOUT_S 120L
#define CANCEL_CHECK_MS 50
#define RETRY_PAUSE_MS 500
#define REDIRECTS_MAX 8L
#define BUFFER_BYTES (256L << 10)
#define QUOTE_MAX_BYTES 300

struct http_client {
    CURLM *multi; /* owns the connections */
    CURL *easy;
    char *base_url;
    char *token;
    char *ca_file;
    const atomic_bool *cancel;
    unsigned patience_s;
};

struct exchange {
    struct http_client *client;
    struct http_call *call;
    GString *body; /* the response, unless a sink takes it */
    GError *sink_error;
    char reason[CURL_ERROR_SIZE];
};

struct http_client *http_client_new(const struct http_client_config *config)
{
    struct http_client *client = g_new(struct http_client, 1);
    *client = (struct http_client){.multi = curl_multi_init(),
                                   .easy = curl_easy_init(),
                                   .base_url = g_strdup(config->base_url ? config->base_url : ""),
                                   .token = g_strdup(config->token),
                                   .ca_file = g_strdup(config->ca_file),
                                   .cancel = config->cancel,
                                   .patience_s = config->patience_s};
    for (size_t end = strlen(client->base_url); end && client->base_url[end - 1] == '/'; end--)
        client->base_url[end - 1] = '\0';
    return client;
}

void http_client_free(struct http_client *client)
{
    if (!client)
        return;
    curl_easy_cleanup(client->easy);
    curl_multi_cleanup(client->multi);
    g_free(client->base_url);
    g_free(client->token);
    g_free(client->ca_file);
    g_free(client);
}

char *http_url_host(const char *url, GError **error)
{
    g_autoptr(GUri) uri =
        g_uri_parse(url, G_URI_FLAGS_ENCODED | G_URI_FLAGS_PARSE_RELAXED, ERROR_NOT_NEEDED);
    const char *host = uri ? g_uri_get_host(uri) : NULL;
    if (!host || !*host ||
        !g_strv_contains((const char *const[]){"http", "https", NULL}, g_uri_get_scheme(uri))) {
        error_input(error, "'%s' is not an address such as http://HOST:PORT", url);
        return NULL;
    }
    return strchr(host, ':') ? g_strdup_printf("[%s]", host) : g_strdup(host);
}

bool http_host_is_loopback(const char *host)
{
    return g_ascii_strcasecmp(host, "localhost") == 0 || g_str_equal(host, "[::1]") ||
           g_str_equal(host, "::1") ||
           (g_str_has_prefix(host, "127.") && g_hostname_is_ip_address(host));
}

static bool is_success(long status)
{
    return status >= 200 && status < 300;
}

static size_t receive(char *data, size_t size, size_t count, void *user)
{
    struct exchange *exchange = user;
    struct http_call *call = exchange->call;
    struct text chunk = {data, size * count};
    curl_easy_getinfo(exchange->client->easy, CURLINFO_RESPONSE_CODE, &call->status);
    if (call->sink && is_success(call->status))
        return call->sink(chunk, call->sink_data, &exchange->sink_error) ? chunk.length : 0;
    if (exchange->body->len + chunk.length > HTTP_ANSWER_MAX_BYTES)
        return error_system(&exchange->sink_error, "the answer to %s is too large", call->path);
    g_string_append_len(exchange->body, data, (gssize)chunk.length);
    return chunk.length;
}

static void set_connection(const struct http_client *client, const char *url, const char *host)
{
    CURL *easy = client->easy;
    g_autofree char *agent = g_strconcat("jitfarm/", message_release(), NULL);
    curl_easy_setopt(easy, CURLOPT_URL, url);
    curl_easy_setopt(easy, CURLOPT_USERAGENT, agent);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_TCP_KEEPALIVE, 1L);
    curl_easy_setopt(easy, CURLOPT_BUFFERSIZE, BUFFER_BYTES);
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT, CONNECT_TIMEOUT_S);
    curl_easy_setopt(easy, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(easy, CURLOPT_LOW_SPEED_TIME, STALL_TIMEOUT_S);
    if (http_host_is_loopback(host))
        curl_easy_setopt(easy, CURLOPT_PROXY, "");
    if (client->ca_file)
        curl_easy_setopt(easy, CURLOPT_CAINFO, client->ca_file);
    if (client->token) {
        curl_easy_setopt(easy, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(easy, CURLOPT_XOAUTH2_BEARER, client->token);
    }
}

static void set_method(CURL *easy, const struct http_call *call)
{
    if (!call->method || g_str_equal(call->method, "GET")) {
        curl_easy_setopt(easy, CURLOPT_FOLLOWLOCATION, 1L);
        curl_easy_setopt(easy, CURLOPT_MAXREDIRS, REDIRECTS_MAX);
        curl_easy_setopt(easy, CURLOPT_REDIR_PROTOCOLS_STR, "http,https");
    } else if (g_str_equal(call->method, "HEAD")) {
        curl_easy_setopt(easy, CURLOPT_NOBODY, 1L);
    } else {
        curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, call->method);
        curl_easy_setopt(easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)call->body.length);
        curl_easy_setopt(easy, CURLOPT_POSTFIELDS, call->body.length ? call->body.data : "");
    }
}

static bool is_cancelled(const struct http_client *client)
{
    return client->cancel && *client->cancel;
}

/* curl_easy_perform() would notice a cancellation only once a second. */
static CURLcode perform(struct http_client *client)
{
    CURLcode code = CURLE_ABORTED_BY_CALLBACK;
    curl_multi_add_handle(client->multi, client->easy);
    while (!is_cancelled(client)) {
        int count;
        if (curl_multi_perform(client->multi, &count) != CURLM_OK)
            break;
        const CURLMsg *done = curl_multi_info_read(client->multi, &count);
        if (done) {
            code = done->data.result;
            break;
        }
        curl_multi_poll(client->multi, NULL, 0, CANCEL_CHECK_MS, NULL);
    }
    curl_multi_remove_handle(client->multi, client->easy);
    return code;
}

/* jitfarm's servers say what is wrong in "error", GitHub's in "message". */
static bool refuse(const char *host, long status, const GString *body, const char *route,
                   GError **error)
{
    json_auto_t *json = json_loadb(body->str, body->len, 0, NULL);
    const char *said = json_string_value(json_object_get(json, "error"));
    if (!said)
        said = json_string_value(json_object_get(json, "message"));
    g_autofree char *quote =
        said ? g_strdup(said) : g_utf8_make_valid(body->str, MIN(body->len, QUOTE_MAX_BYTES));
    bool is_ours = status >= 400 && status < 500 && status != 408 && status != 429;
    return (is_ours ? error_input : error_system)(error, "%s answered %ld: %s%s", host, status,
                                                  g_strstrip(quote), said ? "" : route);
}

static bool conclude(struct exchange *exchange, CURLcode code, const char *url, const char *host,
                     GError **error)
{
    if (exchange->sink_error) {
        g_propagate_error(error, exchange->sink_error);
        return false;
    }
    g_autofree char *route = http_host_is_loopback(host) ? g_strdup("") : proxy_remark(url, host);
    const char *reason = *exchange->reason ? exchange->reason : curl_easy_strerror(code);
    if (code == CURLE_PEER_FAILED_VERIFICATION || code == CURLE_SSL_CACERT_BADFILE)
        return error_input(error, "cannot trust %s: %s%s", host, reason, route);
    if (code != CURLE_OK)
        return error_system(error, "no answer from %s: %s%s", host, reason, route);
    return is_success(exchange->call->status) ||
           refuse(host, exchange->call->status, exchange->body, route, error);
}

static bool exchange_once(struct http_client *client, struct http_call *call, GError **error)
{
    call->status = 0;
    g_autofree char *url =
        g_strconcat(*call->path == '/' ? client->base_url : "", call->path, NULL);
    g_autofree char *host = http_url_host(url, error);
    if (!host)
        return false;
    g_autoptr(GString) unwanted = g_string_new(NULL);
    struct exchange exchange = {
        .client = client, .call = call, .body = call->answer ? call->answer : unwanted};
    struct curl_slist *headers = NULL;
    for (const char *const *header = call->headers; header && *header; header++)
        headers = curl_slist_append(headers, *header);

    CURL *easy = client->easy;
    curl_easy_reset(easy);
    set_connection(client, url, host);
    set_method(easy, call);
    curl_easy_setopt(easy, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, &exchange);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, exchange.reason);
    CURLcode code = perform(client);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, NULL);
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &call->status);
    curl_slist_free_all(headers);
    return conclude(&exchange, code, url, host, error);
}

bool http_client_call(struct http_client *client, struct http_call *call, GError **error)
{
    bool is_repeatable = !call->method || !g_str_equal(call->method, "POST");
    int64_t deadline_us = g_get_monotonic_time() + client->patience_s * G_TIME_SPAN_SECOND;
    for (;;) {
        g_autoptr(GError) failure = NULL;
        if (exchange_once(client, call, &failure))
            return true;
        /* A 1xx status counts as no answer: an interrupted upload has seen only "100 Continue". */
        bool is_unanswered = call->status < 200 && error_code_of(failure) == ERROR_SYSTEM;
        if (!is_repeatable || !is_unanswered || is_cancelled(client) ||
            g_get_monotonic_time() >= deadline_us) {
            g_propagate_error(error, g_steal_pointer(&failure));
            return false;
        }
        for (int ms = 0; ms < RETRY_PAUSE_MS && !is_cancelled(client); ms += CANCEL_CHECK_MS)
            g_usleep(CANCEL_CHECK_MS * 1000);
    }
}

json_t *http_client_json(struct http_client *client, const char *method, const char *path,
                         const json_t *body, GError **error)
{
    g_autofree char *sent = body ? json_dumps(body, JSON_COMPACT) : NULL;
    g_autoptr(GString) answer = g_string_new(NULL);
    struct http_call call = {
        .method = method,
        .path = path,
        .headers = (const char *const[]){"Content-Type: application/json", NULL},
        .body = text_of(sent ? sent : ""),
        .answer = answer,
    };
    if (!http_client_call(client, &call, error))
        return NULL;
    json_t *json = json_loadb(answer->str, answer->len, 0, NULL);
    if (!json)
        error_input(error, "the answer to %s is not JSON; is the address right?", path);
    return json;
}

const char *http_client_header(struct http_client *client, const char *name)
{
    struct curl_header *header;
    return curl_easy_header(client->easy, name, 0, CURLH_HEADER, -1, &header) == CURLHE_OK
               ? header->value
               : NULL;
}
