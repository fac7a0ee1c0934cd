#include "jit/model/method_filter.h"

#include "jit/model/name_parts.h"

struct glob {
    GPatternSpec *path;
    char *parameters;
};

struct method_filter {
    GArray *globs;
    GString *path; /* scratch */
};

static void clear_glob(void *data)
{
    struct glob *glob = data;
    g_pattern_spec_free(glob->path);
    g_free(glob->parameters);
}

struct method_filter *method_filter_new(GStrv globs)
{
    if (!globs || !*globs)
        return NULL;
    struct method_filter *filter = g_new(struct method_filter, 1);
    filter->globs = g_array_new(FALSE, FALSE, sizeof(struct glob));
    g_array_set_clear_func(filter->globs, clear_glob);
    filter->path = g_string_new(NULL);
    for (; *globs; globs++) {
        g_autofree char *valid = g_utf8_make_valid(*globs, -1);
        struct text parameters = name_read_path(text_of(valid), filter->path);
        g_autofree char *pattern = g_strconcat("*", filter->path->str, NULL);
        struct glob glob = {g_pattern_spec_new(pattern),
                            g_strndup(parameters.data, parameters.length)};
        g_array_append_val(filter->globs, glob);
    }
    return filter;
}

void method_filter_free(struct method_filter *filter)
{
    if (!filter)
        return;
    g_array_unref(filter->globs);
    g_string_free(filter->path, TRUE);
    g_free(filter);
}

bool method_filter_keeps(struct method_filter *filter, const char *method)
{
    if (!filter)
        return true;
    /* A dynamic method's name starts with "(dynamicClass)", which is no list of parameters. */
    const char *close = *method == '(' ? strchr(method, ')') : NULL;
    struct text parameters = name_read_path(text_of(close ? close + 1 : method), filter->path);
    for (unsigned i = 0; i < filter->globs->len; i++) {
        const struct glob *glob = &g_array_index(filter->globs, struct glob, i);
        if (g_pattern_spec_match_string(glob->path, filter->path->str) &&
            (parameters.length == 0 || name_parameters_fit(text_of(glob->parameters), parameters)))
            return true;
    }
    return false;
}

bool method_filter_keeps_row(struct method_filter *filter, const struct row *row)
{
    return row->method ? method_filter_keeps(filter, row->method)
                       : !filter || row->status == STATUS_FAILED;
}
