#include "jit/model/metrics.h"

#define NAME_MAX_LENGTH 96
#define RECENT_NAMES 1021
#define FIGURES_PER_ALLOCATION 8

bool metric_name_is_valid(const char *name)
{
    size_t length = 0;
    while (g_ascii_isalnum(name[length]) || name[length] == '_' || name[length] == '.')
        length++;
    return length > 0 && length < NAME_MAX_LENGTH && name[length] == '\0';
}

static struct figure *find(const struct metrics *metrics, const char *metric)
{
    for (unsigned i = 0; i < metrics->count; i++)
        if (metrics->figures[i].metric[0] == metric[0] &&
            strcmp(metrics->figures[i].metric, metric) == 0)
            return &metrics->figures[i];
    return NULL;
}

const struct figure *metrics_find(const struct metrics *metrics, const char *metric)
{
    return find(metrics, metric);
}

/* GLib's table is behind one lock, which threads that read rows would fight over. */
static const char *intern(const char *metric)
{
    static _Thread_local const char *recent[RECENT_NAMES];
    const char **slot = &recent[g_str_hash(metric) % RECENT_NAMES];
    if (!*slot || (*slot != metric && strcmp(*slot, metric) != 0))
        *slot = g_intern_string(metric);
    return *slot;
}

void metrics_set(struct metrics *metrics, const char *metric, fixed value, bool estimated)
{
    struct figure *figure = find(metrics, metric);
    if (!figure) {
        if (metrics->count % FIGURES_PER_ALLOCATION == 0)
            metrics->figures =
                g_renew(struct figure, metrics->figures, metrics->count + FIGURES_PER_ALLOCATION);
        figure = &metrics->figures[metrics->count++];
        figure->metric = intern(metric);
    }
    figure->value = CLAMP(value, -FIXED_FIGURE_MAX, FIXED_FIGURE_MAX);
    figure->estimated = estimated;
    figure->unsure = false;
}

void metrics_mark_unsure(struct metrics *metrics, const char *metric)
{
    struct figure *figure = find(metrics, metric);
    if (figure)
        figure->unsure = figure->estimated;
}

void metrics_set_figure(struct metrics *metrics, const struct figure *figure)
{
    metrics_set(metrics, figure->metric, figure->value, figure->estimated);
    if (figure->unsure)
        metrics_mark_unsure(metrics, figure->metric);
}

void metrics_set_all(struct metrics *into, const struct metrics *from)
{
    for (unsigned i = 0; i < from->count; i++)
        metrics_set_figure(into, &from->figures[i]);
}

void metrics_fini(struct metrics *metrics)
{
    g_free(metrics->figures);
    *metrics = (struct metrics){0};
}

void metrics_format(const struct metrics *metrics, GString *out)
{
    for (unsigned i = 0; i < metrics->count; i++) {
        const struct figure *figure = &metrics->figures[i];
        if (i > 0)
            g_string_append_c(out, ' ');
        g_string_append(out, figure->metric);
        g_string_append(out, figure->estimated ? "=~" : "=");
        if (figure->unsure)
            g_string_append_c(out, '?');
        g_string_append(out, fixed_format_exact(figure->value).text);
    }
}

bool metrics_parse(struct metrics *metrics, const char *text)
{
    while (*text) {
        char name[NAME_MAX_LENGTH];
        size_t name_length = strcspn(text, "= ");
        if (text[name_length] != '=' || name_length >= sizeof name)
            return false;
        memcpy(name, text, name_length);
        name[name_length] = '\0';
        text += name_length + 1;

        bool estimated = *text == '~';
        text += estimated;
        bool unsure = estimated && *text == '?';
        text += unsure;
        struct text number = {text, strcspn(text, " ")};
        fixed value;
        if (!metric_name_is_valid(name) || !fixed_parse(number, &value) ||
            metrics->count >= METRICS_MAX_FIGURES)
            return false;
        metrics_set_figure(metrics, &(struct figure){value, name, estimated, unsure});
        text += number.length + (text[number.length] == ' ');
    }
    return true;
}
