/* The page itself, and what it needs to know of its server. */
#include "coordinator/routes/routes.h"
#include "dashboards/web/web_page.h"

static bool get_page(struct http_request *request, GError **error G_GNUC_UNUSED)
{
    g_autofree char *page = web_page(NULL);
    g_autofree char *policy = web_page_policy();
    http_reply_text(request, "text/html; charset=utf-8", text_of(page));
    http_reply_header(request, "Content-Security-Policy", policy);
    http_reply_header(request, "Cache-Control", "no-cache");
    return true;
}

static bool get_session(struct http_request *request, GError **error G_GNUC_UNUSED)
{
    const struct route_context *server = request->data;
    return http_reply_json(request,
                           json_pack("{sb sb}", "is_farm", server->coordinator.dispatcher != NULL,
                                     "may_submit", request->access >= ACCESS_RUN));
}

const struct http_route page_routes[] = {
    {"GET", "/", ACCESS_PUBLIC, .handle = get_page},
    {"GET", "/api/v1/session", ACCESS_READ, .handle = get_session},
    {0},
};
