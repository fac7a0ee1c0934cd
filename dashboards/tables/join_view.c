#include "dashboards/tables/join_view.h"

#include "dashboards/format/text_table.h"

static struct short_text kind_title(const struct join *join, enum join_kind kind)
{
    static const char *const titles[JOIN_KIND_COUNT] = {
        [JOIN_OPPOSITE] = "Better on one and worse on the other",
        [JOIN_BOTH] = "Changed on both, not in opposite ways",
        [JOIN_ABSENT] = "Not joined: the other target lacks it",
        [JOIN_UNCOMPARED] = "Not joined: not compared on the other target",
        [JOIN_AMBIGUOUS] = "Not joined: its name is not unique",
    };
    return titles[kind]
               ? short_text_printf("%s", titles[kind])
               : short_text_printf("Changed on %s only", join->targets[kind - JOIN_FIRST_ONLY]);
}

static struct short_text change_of(const struct join *join, const struct join_half *half)
{
    if (!half->context || !status_is_compared(half->status) || half->status == STATUS_SAME)
        return short_text_printf("%s", half->context ? status_name(half->status) : "absent");
    if (!half->pair.known)
        return short_text_printf("n/a");
    return short_text_printf("%s (%s)%s%s",
                             format_delta(half->pair.diff - half->pair.base, join->metric).text,
                             format_change(half->pair.base, half->pair.diff).text,
                             half->estimated ? " (est.)" : "", half->unsure ? " unsure" : "");
}

/* One context, or "12 / 57" where the targets number it differently. */
static char *contexts_of(const struct join_entry *entry)
{
    const char *first = entry->halves[0].context;
    const char *second = entry->halves[1].context;
    return first && second && !g_str_equal(first, second) ? g_strconcat(first, " / ", second, NULL)
                                                          : g_strdup(first ? first : second);
}

static void add_opposites(struct markdown *md, const struct join *join, unsigned most)
{
    markdown_open(md, "Better on one and worse on the other");
    markdown_header(
        md, short_text_printf("Context|Method|%s|%s", join->targets[0], join->targets[1]).text, 2);
    for (unsigned i = 0; i < MIN(most, join->entries->len); i++) {
        const struct join_entry *entry = join->entries->pdata[i];
        if (entry->kind != JOIN_OPPOSITE)
            break;
        g_autofree char *contexts = contexts_of(entry);
        markdown_row(md, contexts);
        markdown_code_cell(md, entry->method);
        for (int half = 0; half < JOIN_TARGETS; half++)
            markdown_cell(md, markdown_signed(md, change_of(join, &entry->halves[half])));
        markdown_end_row(md);
    }
    markdown_close(md);
}

void join_view_markdown(struct markdown *md, const struct join *join, unsigned most)
{
    if (join->entries->len == 0)
        return;
    markdown_printf(
        md,
        "Changed methods across %s and %s: %s smaller on one and larger on the other, "
        "%s changed on %s only, %s on %s only, and %s others on both. "
        "%s could not be joined.\n\n",
        join->targets[0], join->targets[1], format_count(join->counts[JOIN_OPPOSITE]).text,
        format_count(join->counts[JOIN_FIRST_ONLY]).text, join->targets[0],
        format_count(join->counts[JOIN_SECOND_ONLY]).text, join->targets[1],
        format_count(join->counts[JOIN_BOTH]).text, format_count(join_unjoined_count(join)).text);
    if (join->counts[JOIN_OPPOSITE] > 0 && most > 0)
        add_opposites(md, join, most);
}

static void append_entries(GString *out, const struct join *join, enum join_kind kind)
{
    struct text_table *table = text_table_new(
        short_text_printf(">%s|>%s|Context|Method", join->targets[0], join->targets[1]).text);
    uint64_t listed = 0;
    for (unsigned i = 0; i < join->entries->len; i++) {
        const struct join_entry *entry = join->entries->pdata[i];
        if (entry->kind != kind)
            continue;
        g_autofree char *contexts = contexts_of(entry);
        text_table_add(table, (const char *[]){change_of(join, &entry->halves[0]).text,
                                               change_of(join, &entry->halves[1]).text, contexts,
                                               entry->method});
        listed++;
    }
    g_string_append_printf(out, "\n%s (%s of %s):\n", kind_title(join, kind).text,
                           format_count(listed).text, format_count(join->counts[kind]).text);
    text_table_append_text(table, out);
    text_table_free(table);
}

char *join_view_text(const struct join *join, unsigned kinds)
{
    GString *out = g_string_new(NULL);
    g_string_append_printf(out, "Changed methods of %s and %s, by %s:\n", join->targets[0],
                           join->targets[1], join->metric);
    for (enum join_kind kind = 0; kind < JOIN_KIND_COUNT; kind++)
        g_string_append_printf(out, "%10s  %s\n", format_count(join->counts[kind]).text,
                               kind_title(join, kind).text);
    for (enum join_kind kind = 0; kind < JOIN_KIND_COUNT; kind++)
        if (kinds & 1U << kind && join->counts[kind] > 0)
            append_entries(out, join, kind);
    return g_string_free(out, FALSE);
}
