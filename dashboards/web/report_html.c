#include "dashboards/web/report_html.h"

#include "dashboards/data/report_json.h"
#include "dashboards/web/web_page.h"

/* The rest of REPORT_HTML_MAX_BYTES is for the scripts. */
#define SUMMARY_MAX_BYTES (2 << 20)
#define CONTEXTS_MAX_BYTES (3 << 20)
#define LIST_MAX_ITEMS 4096
#define TEXT_MAX_CHARACTERS 2000

/* Cuts every long text, and every list to `most` items. */
static void shorten(json_t *json, size_t most)
{
    const char *text = json_string_value(json);
    if (text && g_utf8_strlen(text, -1) > TEXT_MAX_CHARACTERS) {
        g_autofree char *start = g_utf8_substring(text, 0, TEXT_MAX_CHARACTERS - 1);
        g_autofree char *cut = g_strconcat(start, "…", NULL);
        json_string_set(json, cut);
    }
    while (json_array_size(json) > most)
        json_array_remove(json, json_array_size(json) - 1);
    size_t i;
    const char *key;
    json_t *part;
    json_array_foreach (json, i, part)
        shorten(part, most);
    json_object_foreach (json, key, part)
        shorten(part, most);
}

static size_t size_in_page(const json_t *json)
{
    g_autofree char *data = web_page_data(json);
    return strlen(data) + strlen(",");
}

static json_t *embedded_diff_to_json(const struct embedded_diff *shown)
{
    json_t *row = report_placed_row_to_json(&shown->kept->source, &shown->kept->row);
    shorten(row, LIST_MAX_ITEMS);
    return json_pack("{so so sb}", "row", row, "hunks", json_from_string(shown->text), "is_cut",
                     shown->is_cut);
}

static void add_contexts(json_t *contexts, const struct embedded_diffs *embedded, size_t room_bytes)
{
    for (unsigned i = 0; i < embedded->diffs->len; i++) {
        json_auto_t *json =
            embedded_diff_to_json(&g_array_index(embedded->diffs, struct embedded_diff, i));
        size_t bytes = size_in_page(json);
        if (bytes > room_bytes)
            continue;
        room_bytes -= bytes;
        json_array_append(contexts, json);
    }
}

char *report_html(const struct report *report)
{
    json_t *summary = report_to_json_in(report, REPORT_PAGE);
    size_t most = LIST_MAX_ITEMS;
    shorten(summary, most);
    while (size_in_page(summary) > SUMMARY_MAX_BYTES)
        shorten(summary, most /= 2);

    json_t *contexts = json_array();
    for (unsigned i = 0; i < report->targets->len; i++) {
        const struct report_target *target = report->targets->pdata[i];
        add_contexts(contexts, &target->embedded, CONTEXTS_MAX_BYTES / report->targets->len);
    }
    json_auto_t *data =
        json_pack("{so ss? so so}", "report", summary, "fingerprint", report->fingerprint,
                  "contexts", contexts, "lists_cut_at",
                  most < LIST_MAX_ITEMS ? json_integer((json_int_t)most) : json_null());
    return web_page(data);
}
