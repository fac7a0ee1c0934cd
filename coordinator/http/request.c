#include "coordinator/http/request.h"

#include <microhttpd.h>

const char *http_request_header(const struct http_request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_HEADER_KIND, name);
}

const char *http_request_query(const struct http_request *request, const char *name)
{
    return MHD_lookup_connection_value(request->connection, MHD_GET_ARGUMENT_KIND, name);
}

bool http_request_number(const struct http_request *request, const char *name, uint64_t max,
                         uint64_t *number, GError **error)
{
    const char *text = http_request_query(request, name);
    guint64 parsed = *number;
    if (text && !g_ascii_string_to_unsigned(text, 10, 0, max, &parsed, NULL))
        return error_input(error, "'%s' must be a number from 0 to %" G_GUINT64_FORMAT, name, max);
    *number = parsed;
    return true;
}

void http_reply_header(struct http_request *request, const char *name, const char *value)
{
    MHD_add_response_header(request->response, name, value);
}

static bool reply(struct http_request *request, const char *content_type,
                  struct MHD_Response *response)
{
    g_clear_pointer(&request->response, MHD_destroy_response);
    request->response = response;
    request->status = MHD_HTTP_OK;
    http_reply_header(request, "Content-Type", content_type);
    http_reply_header(request, "X-Content-Type-Options", "nosniff");
    return true;
}

bool http_reply_text(struct http_request *request, const char *content_type, struct text body)
{
    return reply(
        request, content_type,
        MHD_create_response_from_buffer(body.length, (void *)body.data, MHD_RESPMEM_MUST_COPY));
}

bool http_reply_json(struct http_request *request, json_t *json)
{
    g_autofree char *text = json_to_text(json);
    json_decref(json);
    return http_reply_text(request, "application/json", text_of(text));
}

bool http_reply_bytes(struct http_request *request, const char *content_type, GBytes *body)
{
    struct text text = text_of_bytes(body);
    return reply(request, content_type,
                 MHD_create_response_from_buffer_with_free_callback_cls(
                     text.length, (void *)text.data, (MHD_ContentReaderFreeCallback)g_bytes_unref,
                     g_bytes_ref(body)));
}

bool http_reply_error(struct http_request *request, unsigned status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    http_reply_json(request, json_pack("{s:o}", "error", json_from_string(text)));
    request->status = status;
    return true;
}
