#include "cli/superpmi/downloads/catalogue.h"

#include "base/scan.h"
#include "cli/superpmi/downloads/download.h"
#include "protocol/blobs/tree.h"

struct page {
    const char *folder;
    GPtrArray *entries;
    struct catalogue_entry entry;
    char *next_marker;
    bool is_listing;
};

static void free_entry(void *data)
{
    struct catalogue_entry *entry = data;
    g_free(entry->name);
    g_free(entry->tag);
    g_free(entry);
}

static void read_text(GMarkupParseContext *context, const char *text, gsize length, void *data,
                      GError **error G_GNUC_UNUSED)
{
    struct page *page = data;
    const char *element = g_markup_parse_context_get_element(context);
    char **value = g_str_equal(element, "Name")         ? &page->entry.name
                   : g_str_equal(element, "Etag")       ? &page->entry.tag
                   : g_str_equal(element, "NextMarker") ? &page->next_marker
                                                        : NULL;
    if (value) {
        g_free(*value);
        *value = g_strndup(text, length);
    }
}

static void end_element(GMarkupParseContext *context G_GNUC_UNUSED, const char *element, void *data,
                        GError **error G_GNUC_UNUSED)
{
    struct page *page = data;
    page->is_listing |= g_str_equal(element, "EnumerationResults");
    if (!g_str_equal(element, "Blob"))
        return;
    g_autofree char *name = g_steal_pointer(&page->entry.name);
    g_autofree char *tag = g_steal_pointer(&page->entry.tag);
    if (!name || !g_str_has_prefix(name, page->folder) ||
        !tree_name_is_valid(name + strlen(page->folder)))
        return;
    struct catalogue_entry *entry = g_new(struct catalogue_entry, 1);
    *entry = (struct catalogue_entry){g_strdup(name + strlen(page->folder)), g_steal_pointer(&tag)};
    g_ptr_array_add(page->entries, entry);
}

/* Replaces *marker with the next page's, or NULL. */
static bool read_page(const GString *xml, const char *folder, GPtrArray *entries, char **marker,
                      GError **error)
{
    static const GMarkupParser parser = {.end_element = end_element, .text = read_text};
    struct page page = {.folder = folder, .entries = entries};
    struct text text = {xml->str, xml->len};
    scan_skip(&text, "\xEF\xBB\xBF");
    g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &page, NULL);
    g_autoptr(GError) cause = NULL;
    bool parsed = g_markup_parse_context_parse(context, text.data, (gssize)text.length, &cause) &&
                  g_markup_parse_context_end_parse(context, &cause) && page.is_listing;
    g_free(page.entry.name);
    g_free(page.entry.tag);
    g_free(*marker);
    *marker = page.next_marker;
    return parsed || error_input(error,
                                 "the store's answer is not a list of files (%s); is its "
                                 "address right?",
                                 cause ? cause->message : "it has no EnumerationResults");
}

GPtrArray *catalogue_list(struct http_client *client, const char *container, const char *folder,
                          GError **error)
{
    g_autoptr(GPtrArray) entries = g_ptr_array_new_with_free_func(free_entry);
    g_autofree char *marker = NULL;
    for (unsigned page = 0; page < CATALOGUE_MAX_PAGES; page++) {
        g_autoptr(GString) address = g_string_new(NULL);
        g_string_printf(address, "/%s?restype=container&comp=list&prefix=", container);
        g_string_append_uri_escaped(address, folder, "/", false);
        if (marker)
            g_string_append_uri_escaped(g_string_append(address, "&marker="), marker, NULL, false);
        g_autoptr(GString) xml = download_text(client, address->str, error);
        if (!xml || !read_page(xml, folder, entries, &marker, error))
            return NULL;
        if (!marker || !*marker)
            return g_steal_pointer(&entries);
    }
    error_system(error, "the store's list has more than %d pages", CATALOGUE_MAX_PAGES);
    return NULL;
}
