#include "dashboards/report/shared.h"

#include "dashboards/report/describe.h"
#include "dashboards/report/remarks.h"

/* A sentence is compared with this many before it, which keeps a long list quick. */
#define SEARCHED_MAX 500

static void free_shared(void *data)
{
    struct shared *shared = data;
    g_free(shared->before);
    g_free(shared->name);
    g_free(shared->after);
    g_ptr_array_unref(shared->targets);
    g_free(shared);
}

GPtrArray *shared_new(void)
{
    return g_ptr_array_new_with_free_func(free_shared);
}

void shared_add(GPtrArray *list, const char *target, const char *before, const char *name,
                const char *after)
{
    for (unsigned i = list->len - MIN(list->len, SEARCHED_MAX); target && i < list->len; i++) {
        struct shared *shared = list->pdata[i];
        if (shared->targets->len && g_str_equal(shared->before, before) &&
            g_str_equal(shared->name, name) && g_str_equal(shared->after, after)) {
            g_ptr_array_add(shared->targets, (void *)target);
            return;
        }
    }
    struct shared shared = {g_strdup(before), g_strdup(name), g_strdup(after), g_ptr_array_new()};
    if (target)
        g_ptr_array_add(shared.targets, (void *)target);
    g_ptr_array_add(list, g_memdup2(&shared, sizeof shared));
}

char *shared_names(const GPtrArray *targets)
{
    GString *names = g_string_new("");
    for (unsigned i = 0; i < targets->len; i++) {
        const char *separator = i + 1 < targets->len ? ", " : " and ";
        g_string_append_printf(names, "%s%s", i ? separator : "", (char *)targets->pdata[i]);
    }
    return g_string_free(names, false);
}

char *shared_place(const struct report *report, const GPtrArray *targets)
{
    if (targets->len < 2 || targets->len != report->targets->len)
        return shared_names(targets);
    return targets->len == 2 ? g_strdup("both targets")
                             : g_strdup_printf("all %u targets", targets->len);
}

GPtrArray *shared_uncompared(const struct report *report)
{
    GPtrArray *list = shared_new();
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        struct short_text counts = describe_uncompared(target->summary);
        uint64_t new_misses = summary_new_miss_count(target->summary);
        struct short_text news =
            short_text_printf(" (%s missed by the diff alone)", format_count(new_misses).text);
        if (counts.text[0])
            shared_add(list, target->name, counts.text, "", new_misses ? news.text : "");
    }
    return list;
}

static bool is_on_unsure(const struct remark *remark, const struct summary *summary)
{
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++) {
        struct tally tally = headline_tally(summary, headline, OPTS_ALL);
        g_autofree char *words = tally.unsure ? remarks_describe_unsure(&tally) : NULL;
        if (words && strstr(remark->before, words))
            return true;
    }
    return false;
}

GPtrArray *shared_remarks(const struct report *report, bool on_unsure)
{
    GPtrArray *list = shared_new();
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        g_autoptr(GArray) remarks = remarks_of_summary(target->summary);
        for (unsigned j = 0; j < remarks->len; j++) {
            const struct remark *remark = &g_array_index(remarks, struct remark, j);
            if (is_on_unsure(remark, target->summary) == on_unsure)
                shared_add(list, target->name, remark->before, remark->method, remark->after);
        }
    }
    return list;
}

/* Where `name` first stands in `text` as a word of its own; or NULL. */
static const char *find_word(const char *text, const char *name)
{
    for (const char *at = *name ? strstr(text, name) : NULL; at; at = strstr(at + 1, name)) {
        const char *end = at + strlen(name);
        end += *end && strchr(",:.", *end);
        if ((at == text || at[-1] == ' ') && (!*end || *end == ' '))
            return at;
    }
    return NULL;
}

static void add_notice(GPtrArray *list, const struct report *report, const char *notice)
{
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        const char *at = find_word(notice, target->name);
        if (at) {
            g_autofree char *before = g_strndup(notice, at - notice);
            shared_add(list, target->name, before, "", at + strlen(target->name));
            return;
        }
    }
    shared_add(list, NULL, notice, "", "");
}

GPtrArray *shared_notices(const struct report *report, enum notice_kind kind)
{
    g_autoptr(GPtrArray) list = shared_new();
    for (unsigned i = 0; i < report->notices[kind]->len; i++)
        add_notice(list, report, report->notices[kind]->pdata[i]);
    GPtrArray *notices = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < list->len; i++) {
        const struct shared *shared = list->pdata[i];
        g_autofree char *names = shared_names(shared->targets);
        g_ptr_array_add(notices, g_strconcat(shared->before, names, shared->after, NULL));
    }
    return notices;
}
