#include "dashboards/web/web_page.h"

#include "dashboards/data/report_json.h"

/* C11 cannot include a file as a string, but the assembler can. */
#define EMBED(name, path)                                                                          \
    __asm__(".pushsection .rodata\n" #name ":\n.incbin \"" path "\"\n.byte 0\n.popsection");       \
    extern const char name[] __attribute__((visibility("hidden"))) /* NOLINT: it is a name */

EMBED(chart_script, CHART_JS);
EMBED(page_script, BUILT_FOLDER "/page.js");
EMBED(page_style, BUILT_FOLDER "/page.css");

#define SHA256_BYTES 32
#define ICON                                                                                       \
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E"          \
    "%3Cpath d='M0 3h9l-4.5 10z' fill='%231a9c6b'/%3E%3Cpath d='M7 13h9l-4.5-10z' "                \
    "fill='%23d9534a'/%3E%3C/svg%3E"

static char *hash_of(const char *content)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)content, -1);
    guint8 bytes[SHA256_BYTES];
    g_checksum_get_digest(checksum, bytes, &(gsize){sizeof bytes});
    return g_base64_encode(bytes, sizeof bytes);
}

/* Only our own two scripts run, and they cannot turn text into markup. */
static char *policy_with(const char *more)
{
    g_autofree char *chart = hash_of(chart_script);
    g_autofree char *script = hash_of(page_script);
    g_autofree char *style = hash_of(page_style);
    return g_strdup_printf("default-src 'none'; script-src 'sha256-%s' 'sha256-%s'; "
                           "style-src 'sha256-%s'; img-src data:; base-uri 'none'; "
                           "form-action 'none'; require-trusted-types-for 'script'%s",
                           chart, script, style, more);
}

char *web_page_policy(void)
{
    return policy_with("; connect-src 'self'; frame-ancestors 'none'");
}

/* Escapes every '<', so that no string can close the <script> element. */
char *web_page_data(const json_t *json)
{
    g_autofree char *text = json_dumps(json, JSON_COMPACT | JSON_ENCODE_ANY | REPORT_JSON_FLAGS);
    g_auto(GStrv) pieces = g_strsplit(text, "<", -1);
    return g_strjoinv("\\u003c", pieces);
}

char *web_page(const json_t *report)
{
    g_autofree char *policy = policy_with(report ? "" : "; connect-src 'self'");
    GString *page = g_string_new(NULL);
    g_string_printf(page,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                    "<meta http-equiv=\"Content-Security-Policy\" content=\"%s\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width\">\n"
                    "<title>jitfarm</title>\n<link rel=\"icon\" href=\"%s\">\n"
                    "<style>%s</style>\n<script>%s</script>\n<script>%s</script>\n"
                    "<body>\n<noscript>This page needs JavaScript.</noscript>\n",
                    policy, ICON, page_style, chart_script, page_script);
    if (report) {
        g_autofree char *data = web_page_data(report);
        g_string_append_printf(
            page, "<script type=\"application/json\" id=\"report\">%s</script>\n", data);
    }
    return g_string_free(page, FALSE);
}
