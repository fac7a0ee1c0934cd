#include "dashboards/report/grouping.h"

#define NO_KEY "(none)"

const char *grouping_name(enum grouping grouping)
{
    static const char *const names[GROUPING_COUNT] = {"namespace", "generic", "tier"};
    return names[grouping];
}

const char *grouping_title(enum grouping grouping)
{
    static const char *const titles[GROUPING_COUNT] = {"Namespace", "Generic definition", "Tier"};
    return titles[grouping];
}

static bool want(const char *name, bool wanted[GROUPING_COUNT], GError **error)
{
    for (enum grouping grouping = 0; grouping < GROUPING_COUNT; grouping++) {
        if (strcmp(name, grouping_name(grouping)) == 0) {
            wanted[grouping] = true;
            return true;
        }
    }
    return error_input(error, "cannot group by '%s'; choose namespace, generic or tier", name);
}

bool groupings_parse(GStrv names, bool wanted[GROUPING_COUNT], GError **error)
{
    memset(wanted, 0, GROUPING_COUNT * sizeof *wanted);
    for (; names && *names; names++) {
        g_auto(GStrv) parts = g_strsplit(*names, ",", -1);
        if (!*parts)
            return want("", wanted, error);
        for (GStrv part = parts; *part; part++)
            if (!want(*part, wanted, error))
                return false;
    }
    return true;
}

/* The outermost type's name up to its last dot. Dots within angle brackets, as in
 * compiler-generated names, do not count. */
static char *namespace_of(const char *method)
{
    const char *dot = memrchr(method, '.', strcspn(method, ":+`[<("));
    return dot ? g_strndup(method, dot - method) : NULL;
}

/* The method's name without type arguments, and without the signature, which repeats them. A
 * dynamic method's name starts with "(dynamicClass)", which is no signature. */
static char *definition_of(const char *method)
{
    GString *definition = g_string_new(NULL);
    unsigned depth = 0;
    for (const char *at = method; *at && (*at != '(' || depth > 0 || at == method); at++) {
        depth += *at == '[';
        if (depth == 0)
            g_string_append_c(definition, *at);
        depth -= *at == ']' && depth > 0;
    }
    return g_string_free(definition, false);
}

char *grouping_key(enum grouping grouping, const struct row *row)
{
    g_autofree char *key = NULL;
    if (grouping == GROUPING_TIER)
        key = g_strdup(row->tier);
    else if (row->method)
        key =
            grouping == GROUPING_NAMESPACE ? namespace_of(row->method) : definition_of(row->method);
    return key && *key ? g_steal_pointer(&key) : g_strdup(NO_KEY);
}

bool grouping_is_final_tier(const char *tier)
{
    return tier && (g_str_has_prefix(tier, "Tier1") || strstr(tier, "FullOpts"));
}

int grouping_tier_order(const char *tier)
{
    if (g_str_equal(tier, "Tier1"))
        return 0;
    return grouping_is_final_tier(tier) ? 1 : 2;
}
