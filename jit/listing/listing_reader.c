#include "jit/listing/listing_reader.h"

#include "base/scan.h"
#include "jit/listing/listing_figures.h"
#include "jit/listing/listing_line.h"
#include "jit/listing/listing_marks.h"

/* Of the text before the first header, only this much can be the first listing's statistics. */
#define PREAMBLE_MAX_BYTES (4u << 20)
/* A chunk may be a whole mapped file; copying it a part at a time keeps it in the CPU's cache. */
#define PART_MAX_BYTES (128u << 10)
#define NO_HEADER SIZE_MAX

/* Positions count from the start of `held`. */
struct listing_reader {
    listing_piece_fn on_piece;
    void *data;
    GString *held;
    uint64_t held_offset; /* in the stream */
    size_t start;         /* of the open piece */
    uint64_t start_line;
    size_t header;   /* of the open piece, or NO_HEADER */
    size_t searched; /* no further header starts before this */
    bool missed_start;
};

struct listing_reader *listing_reader_new(listing_piece_fn on_piece, void *data)
{
    struct listing_reader *reader = g_new(struct listing_reader, 1);
    *reader = (struct listing_reader){
        .on_piece = on_piece,
        .data = data,
        .held = g_string_new(NULL),
        .start_line = 1,
        .header = NO_HEADER,
    };
    return reader;
}

void listing_reader_free(struct listing_reader *reader)
{
    if (!reader)
        return;
    g_string_free(reader->held, TRUE);
    g_free(reader);
}

static struct text held_range(const struct listing_reader *reader, size_t start, size_t end)
{
    return (struct text){reader->held->str + start, end - start};
}

static void advance(struct listing_reader *reader, size_t start)
{
    reader->start_line += scan_count_lines(held_range(reader, reader->start, start));
    reader->start = start;
}

/* Ends the open piece before the header at `next`, or before that method's own statistics.
 * False if none was open. */
static bool close_piece(struct listing_reader *reader, size_t next, struct listing_piece *piece)
{
    bool open = reader->header != NO_HEADER;
    struct text tail = held_range(reader, open ? reader->header + 1 : reader->start, next);
    *piece = (struct listing_piece){.offset = reader->held_offset + reader->start};
    for (const char *footer; (footer = listing_find_mark(tail, tail.data, LISTING_FOOTER));) {
        tail = scan_range(footer + 1, scan_end(tail));
        piece->footers++;
    }
    const char *statistics = listing_find_last_mark(tail, LISTING_LSRA_TITLE);
    size_t end = statistics ? (size_t)(statistics - reader->held->str) : next;
    if (open) {
        piece->text = held_range(reader, reader->start, end);
        piece->line = reader->start_line +
                      scan_count_lines(held_range(reader, reader->start, reader->header));
        piece->state = piece->footers == 1 ? LISTING_WHOLE
                       : piece->footers    ? LISTING_TORN
                                           : LISTING_CUT;
    } else {
        reader->missed_start = piece->footers > 0;
    }
    advance(reader, end);
    return open;
}

static void drop_passed_text(struct listing_reader *reader)
{
    if (reader->header == NO_HEADER && reader->held->len > 2 * (size_t)PREAMBLE_MAX_BYTES)
        advance(reader, MAX(reader->start, reader->held->len - PREAMBLE_MAX_BYTES));
    reader->searched = MAX(reader->searched, reader->start);
    g_string_erase(reader->held, 0, (gssize)reader->start);
    reader->held_offset += reader->start;
    reader->searched -= reader->start;
    if (reader->header != NO_HEADER)
        reader->header -= reader->start;
    reader->start = 0;
}

bool listing_reader_add(struct listing_reader *reader, struct text chunk, GError **error)
{
    drop_passed_text(reader);
    if (reader->held->len > LISTING_MAX_BYTES)
        return error_input(error,
                           "the listing at line %" G_GUINT64_FORMAT " is longer than the limit of "
                           "%u MB; keep other output out of it with JitStdOutFile",
                           reader->start_line, LISTING_MAX_BYTES >> 20);
    if (chunk.length)
        g_string_append_len(reader->held, chunk.data, (gssize)chunk.length);
    return true;
}

bool listing_reader_next(struct listing_reader *reader, bool at_end, struct listing_piece *piece)
{
    const GString *held = reader->held;
    size_t header_length = strlen(LISTING_HEADER);
    const char *found;
    while ((found = listing_find_mark(held_range(reader, 0, held->len),
                                      held->str + reader->searched, LISTING_HEADER))) {
        size_t header = (size_t)(found - held->str);
        bool closed = close_piece(reader, header, piece);
        reader->header = header;
        reader->searched = header + header_length;
        if (closed)
            return true;
    }
    if (held->len - reader->searched >= header_length)
        reader->searched = held->len - header_length + 1;
    if (!at_end || reader->header == NO_HEADER)
        return false;
    close_piece(reader, held->len, piece);
    reader->header = NO_HEADER;
    reader->searched = held->len;
    return true;
}

static bool emit_pieces(struct listing_reader *reader, bool at_end, GError **error)
{
    struct listing_piece piece;
    while (listing_reader_next(reader, at_end, &piece))
        if (!reader->on_piece(&piece, reader->data, error))
            return false;
    return true;
}

bool listing_reader_feed(struct listing_reader *reader, struct text chunk, GError **error)
{
    while (chunk.length > 0) {
        struct text part = {chunk.data, MIN(chunk.length, PART_MAX_BYTES)};
        if (!listing_reader_add(reader, part, error) || !emit_pieces(reader, false, error))
            return false;
        chunk = text_after(chunk, part.length);
    }
    return true;
}

bool listing_reader_finish(struct listing_reader *reader, GError **error)
{
    return emit_pieces(reader, true, error);
}

bool listing_reader_missed_start(const struct listing_reader *reader)
{
    return reader->missed_start;
}

struct text listing_reader_preamble(const struct listing_reader *reader)
{
    return held_range(reader, reader->start, reader->held->len);
}
