#include "jit/model/name_parts.h"

#include "base/scan.h"

/* The JIT prints C#'s names for these types, or since .NET 8 for some a name of its own. */
static const char *const aliases[][2] = {
    {".boolean", ".bool"},  {".byte", ".ubyte"},    {".sbyte", ".byte"},    {".char", ".ushort"},
    {".int16", ".short"},   {".uint16", ".ushort"}, {".int32", ".int"},     {".uint32", ".uint"},
    {".int64", ".long"},    {".uint64", ".ulong"},  {".single", ".float"},  {".intptr", ".nint"},
    {".uintptr", ".nuint"}, {".bool", ".ubyte"},    {".boolean", ".ubyte"},
};

/* A "<" that starts a word is part of a name that the compiler made up, as in "<Main>b__0". */
static bool opens_arguments(char c, const GString *path)
{
    return c == '[' || (c == '<' && g_ascii_isalnum(path->str[path->len - 1]));
}

static const char *skip_arguments(const char *at, const char *end)
{
    for (int depth = 0; at < end; at++) {
        depth += (*at == '[' || *at == '<') - (*at == ']' || *at == '>');
        if (depth == 0)
            return at + 1;
    }
    return end;
}

struct text name_read_path(struct text name, GString *path)
{
    g_string_assign(path, ".");
    const char *at = name.data;
    const char *end = scan_end(name);
    while (at < end && *at != '(') {
        if (opens_arguments(*at, path)) {
            at = skip_arguments(at, end);
        } else if (*at == '`') {
            while (++at < end && g_ascii_isdigit(*at))
                continue;
        } else if (strchr(".:+/ \t", *at)) {
            if (path->str[path->len - 1] != '.')
                g_string_append_c(path, '.');
            at++;
        } else {
            g_string_append_c(path, g_ascii_tolower(*at++));
        }
    }
    if (path->str[path->len - 1] == '.')
        g_string_truncate(path, path->len - 1);
    return scan_range(at, end);
}

/* Moves *list, which starts at a "(" or a comma, to the next. False at the end of the list. */
static bool next_parameter(struct text *list, struct text *parameter)
{
    const char *end = scan_end(*list);
    if (list->length == 0 || *list->data == ')')
        return false;
    const char *at = list->data + 1;
    while (at < end && *at != ',' && *at != ')')
        at = *at == '[' || *at == '<' ? skip_arguments(at, end) : at + 1;
    *parameter = scan_trim(scan_range(list->data + 1, at));
    *list = scan_range(at, end);
    return parameter->length > 0;
}

/* "this IEnumerable<T> source" gives "IEnumerable". */
static struct text type_of(struct text parameter)
{
    static const char *const modifiers[] = {"this ", "params ", "ref ", "out ", "in "};
    for (size_t i = 0; i < G_N_ELEMENTS(modifiers); i++)
        scan_skip(&parameter, modifiers[i]);
    const char *at = parameter.data;
    while (at < scan_end(parameter) && !strchr(" [<&*?", *at))
        at++;
    return scan_range(parameter.data, at);
}

static bool is_type_parameter(struct text type)
{
    return type.length > 0 && type.data[0] == 'T' &&
           (type.length == 1 || g_ascii_isupper(type.data[1]));
}

static bool types_fit(struct text typed, struct text printed)
{
    if (is_type_parameter(typed) || text_equals(printed, "System.__Canon") ||
        text_equals(printed, "byref") || text_equals(printed, "ptr"))
        return true;
    g_autoptr(GString) wanted = g_string_new(NULL);
    g_autoptr(GString) actual = g_string_new(NULL);
    name_read_path(typed, wanted);
    name_read_path(printed, actual);
    for (size_t i = 0; i < G_N_ELEMENTS(aliases); i++)
        if (g_str_has_suffix(wanted->str, aliases[i][0]) && g_str_equal(actual->str, aliases[i][1]))
            return true;
    return g_str_has_suffix(actual->str, wanted->str);
}

bool name_parameters_fit(struct text typed, struct text printed)
{
    const char *close = text_find(typed, ")");
    if (!close)
        return true;
    /* BenchmarkDotNet gives values, as "(size: 10)", and JitDisasm may have "(*)". */
    struct text list = scan_range(typed.data, close);
    if (text_find(list, ":") || text_starts_with(list, "(*") || text_find(list, "..."))
        return true;
    for (struct text wanted, actual;;) {
        bool has_wanted = next_parameter(&typed, &wanted);
        if (has_wanted != next_parameter(&printed, &actual))
            return false;
        if (!has_wanted)
            return true;
        if (!types_fit(type_of(wanted), type_of(actual)))
            return false;
    }
}
