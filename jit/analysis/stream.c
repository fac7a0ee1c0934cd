#include "jit/analysis/stream.h"

#include "jit/analysis/dialect.h"
#include "jit/analysis/input.h"
#include "jit/analysis/line_prefix.h"

struct range {
    uint32_t first;
    uint32_t last;
};

struct stream {
    const GPtrArray *paths;
    unsigned next_path;
    bool takes_excerpts;
    struct stream_findings findings;
    GArray *interleaved; /* struct range, in order and apart */

    /* Of the open file. */
    const char *path;
    struct input *input;
    struct listing_reader *reader;
    struct memstats_reader memory;
    GArray *unfinished; /* the ordinals of listings whose footer has not come */
    struct line_prefix prefix;
    struct dialect dialect;
    uint32_t listings_before;
    bool ended;
};

struct stream *stream_new(const GPtrArray *paths, bool takes_excerpts)
{
    struct stream *stream = g_new0(struct stream, 1);
    stream->paths = paths;
    stream->takes_excerpts = takes_excerpts;
    stream->interleaved = g_array_new(FALSE, FALSE, sizeof(struct range));
    stream->unfinished = g_array_new(FALSE, FALSE, sizeof(uint32_t));
    return stream;
}

static bool open_file(struct stream *stream, GError **error)
{
    stream->path = stream->paths->pdata[stream->next_path++];
    stream->input = input_open(stream->path, error);
    if (!stream->input)
        return false;
    stream->reader = listing_reader_new(NULL, NULL);
    stream->listings_before = stream->findings.listings;
    stream->ended = false;
    g_array_set_size(stream->unfinished, 0);
    return true;
}

static void close_file(struct stream *stream)
{
    struct stream_findings *findings = &stream->findings;
    if (!stream->input)
        return;
    if (findings->listings == stream->listings_before) {
        struct text all = listing_reader_preamble(stream->reader);
        findings->files_without_listings++;
        findings->has_nul_bytes |= memchr(all.data, '\0', all.length) != NULL;
    }
    if (listing_reader_missed_start(stream->reader))
        findings->path_without_start = stream->path;
    memstats_add(&findings->memory, memstats_result(&stream->memory));
    memstats_reader_fini(&stream->memory);
    line_prefix_fini(&stream->prefix);
    dialect_fini(&stream->dialect);
    g_clear_pointer(&stream->reader, listing_reader_free);
    g_clear_pointer(&stream->input, input_close);
}

void stream_free(struct stream *stream, struct stream_findings *findings)
{
    close_file(stream);
    *findings = stream->findings;
    g_array_unref(stream->interleaved);
    g_array_unref(stream->unfinished);
    g_free(stream);
}

static bool read_more(struct stream *stream, GError **error)
{
    struct text lines;
    if (!input_read(stream->input, &lines, error))
        return false;
    stream->ended = lines.length == 0;
    /* A file that starts with plain listings is spared the search for prefixes and other layouts.
     * Should they come later after all, those listings read as damaged. */
    bool at_start = stream->findings.listings == stream->listings_before;
    if (at_start || line_prefix_was_found(&stream->prefix))
        lines = line_prefix_strip(&stream->prefix, lines);
    memstats_read_lines(&stream->memory, lines);
    if (listing_reader_add(stream->reader, dialect_rewrite(&stream->dialect, lines, at_start),
                           error))
        return true;
    g_prefix_error(error, "%s: ", stream->path);
    return false;
}

/* An extra footer belongs to an earlier, unfinished listing. Every listing from that one to this
 * one was printed at the same time as another. */
static void follow_footers(struct stream *stream, uint32_t ordinal, unsigned footers)
{
    GArray *unfinished = stream->unfinished;
    GArray *ranges = stream->interleaved;
    if (footers == 0)
        g_array_append_val(unfinished, ordinal);
    if (footers < 2 || unfinished->len == 0)
        return;
    unsigned left = unfinished->len - MIN(unfinished->len, footers - 1);
    struct range range = {g_array_index(unfinished, uint32_t, left), ordinal};
    g_array_set_size(unfinished, left);
    while (ranges->len && g_array_index(ranges, struct range, ranges->len - 1).first > range.first)
        g_array_set_size(ranges, ranges->len - 1);
    g_array_append_val(ranges, range);
}

static int compare_with_range(const void *key, const void *entry)
{
    uint32_t ordinal = *(const uint32_t *)key;
    const struct range *range = entry;
    return ordinal < range->first ? -1 : ordinal > range->last;
}

bool stream_was_interleaved(const struct stream *stream, uint32_t ordinal)
{
    const GArray *ranges = stream->interleaved;
    return ranges->len &&
           bsearch(&ordinal, ranges->data, ranges->len, sizeof(struct range), compare_with_range);
}

static bool take_excerpt(const struct stream *stream, struct listing_piece *piece)
{
    *piece = (struct listing_piece){.text = listing_reader_preamble(stream->reader), .line = 1};
    return stream->takes_excerpts && stream->ended && piece->text.length > 0 &&
           stream->findings.listings == stream->listings_before &&
           !memchr(piece->text.data, '\0', piece->text.length);
}

bool stream_next(struct stream *stream, struct stream_listing *listing, GError **error)
{
    *listing = (struct stream_listing){0};
    while (stream->input || stream->next_path < stream->paths->len) {
        if (!stream->input && !open_file(stream, error))
            return false;
        struct listing_piece piece;
        if (listing_reader_next(stream->reader, stream->ended, &piece) ||
            take_excerpt(stream, &piece)) {
            uint32_t ordinal = ++stream->findings.listings;
            follow_footers(stream, ordinal, piece.footers);
            *listing = (struct stream_listing){piece.text, {stream->path, piece.line, ordinal}};
            return true;
        }
        if (stream->ended)
            close_file(stream);
        else if (!read_more(stream, error))
            return false;
    }
    return true;
}
