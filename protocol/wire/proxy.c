#include "protocol/wire/proxy.h"

#include <glib.h>
#include <stdbool.h>

/* The first of these variables that is set and not empty, or NULL. */
static const char *first_set(const char *const *names)
{
    for (; *names; names++) {
        const char *value = g_getenv(*names);
        if (value && *value)
            return *names;
    }
    return NULL;
}

/* Whether $no_proxy names the host. Address ranges are not understood, so a host in one still gets
 * the remark. */
static bool is_exempt(const char *host)
{
    const char *variable = first_set((const char *const[]){"no_proxy", "NO_PROXY", NULL});
    g_auto(GStrv) entries = g_strsplit_set(variable ? g_getenv(variable) : "", ", ", -1);
    g_autofree char *dotted_host = g_strconcat(".", host, NULL);
    for (GStrv entry = entries; *entry; entry++) {
        g_autofree char *suffix = g_strconcat(**entry == '.' ? "" : ".", *entry, NULL);
        if (g_str_equal(*entry, "*") || g_str_has_suffix(dotted_host, suffix))
            return true;
    }
    return false;
}

char *proxy_remark(const char *url, const char *host)
{
    /* In libcurl's order. It ignores HTTP_PROXY. */
    static const char *const for_http[] = {"http_proxy", "all_proxy", "ALL_PROXY", NULL};
    static const char *const for_https[] = {"https_proxy", "HTTPS_PROXY", "all_proxy", "ALL_PROXY",
                                            NULL};
    const char *variable = first_set(g_str_has_prefix(url, "https:") ? for_https : for_http);
    if (!variable || is_exempt(host))
        return g_strdup("");
    const char *proxy = g_getenv(variable);
    const char *end_of_credentials = strrchr(proxy, '@');
    return g_strdup_printf(" (through the proxy %s of $%s; to avoid it, add %s to $no_proxy)",
                           end_of_credentials ? end_of_credentials + 1 : proxy, variable, host);
}
