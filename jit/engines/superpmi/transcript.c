#include "jit/engines/superpmi/transcript.h"

#include "base/scan.h"
#include "jit/engines/superpmi/log_line.h"
#include "jit/listing/listing_figures.h"
#include "jit/listing/listing_line.h"
#include "jit/listing/listing_reader.h"

#define NOT_COMPILED (-1)
#define NO_CODE_NOTE "no code: invalid IL, a recorded exception, or a method that the JIT skips"

struct tying {
    const struct transcript *transcript;
    struct replayed *const *contexts;
    int64_t *code_bytes; /* for each context, or NOT_COMPILED */
    GPtrArray *listings; /* the whole ones of the current stretch, as GString */
};

void replayed_fill_side(struct row *row, enum side side, const struct replayed *replayed)
{
    row->sides[side].outcome = replayed->outcome;
    g_free(row->sides[side].note);
    row->sides[side].note = g_strdup(replayed->note);
    if (!row->method)
        row->method = g_strdup(replayed->method);
}

void replayed_fini(struct replayed *replayed)
{
    g_free(replayed->note);
    g_free(replayed->method);
    if (replayed->printed)
        g_string_free(replayed->printed, true);
    metrics_fini(&replayed->metrics);
    *replayed = (struct replayed){0};
}

static const char *find_summary(const struct transcript *transcript)
{
    g_autofree char *summary = g_strdup_printf("Loaded %u  Jitted ", transcript->count);
    return scan_find_last(transcript->standard_output, summary);
}

bool transcript_is_whole(const struct transcript *transcript)
{
    return find_summary(transcript) != NULL;
}

static int64_t *read_sizes(const struct transcript *transcript)
{
    int64_t *code_bytes = g_new(int64_t, transcript->count);
    for (unsigned i = 0; i < transcript->count; i++)
        code_bytes[i] = NOT_COMPILED;
    struct text rest = transcript->sizes;
    struct text line;
    uint64_t number, bytes;
    while (text_next_line(&rest, &line))
        if (scan_integer(&line, 10, &number) && scan_skip(&line, ",") &&
            scan_integer(&line, 10, &bytes) && number >= 1 && number <= transcript->count)
            code_bytes[number - 1] = (int64_t)MIN(bytes, UINT32_MAX);
    return code_bytes;
}

unsigned transcript_guess_finished(const struct transcript *transcript)
{
    g_autofree int64_t *code_bytes = read_sizes(transcript);
    unsigned by_sizes = transcript->count;
    while (by_sizes > 0 && code_bytes[by_sizes - 1] == NOT_COMPILED)
        by_sizes--;

    /* The table may be buffered, while a Checked JIT flushes at every footer. */
    g_autoptr(GArray) lines = log_line_find_all(transcript->standard_output);
    unsigned by_output = lines->len;
    for (struct text rest = transcript->standard_output; scan_past(&rest, LISTING_FOOTER);)
        by_output++;
    /* The last footer may be the culprit's own. */
    return MAX(by_sizes, by_output > 0 ? by_output - 1 : 0);
}

static void free_string(void *string)
{
    if (string)
        g_string_free(string, true);
}

static bool keep_whole_listing(const struct listing_piece *piece, void *data,
                               GError **error G_GNUC_UNUSED)
{
    if (piece->state != LISTING_CUT)
        g_ptr_array_add(data, g_string_new_len(piece->text.data, (gssize)piece->text.length));
    return true;
}

/* A listing past the reader's limit ends the stretch early, which leaves its contexts open. */
static void read_listings(struct tying *tying, struct text stretch)
{
    enum {
        CHUNK_BYTES = 256 * 1024
    };
    g_ptr_array_set_size(tying->listings, 0);
    if (!tying->transcript->listings)
        return;
    struct listing_reader *reader = listing_reader_new(keep_whole_listing, tying->listings);
    bool readable = true;
    while (readable && stretch.length > 0) {
        struct text chunk = {stretch.data, MIN(stretch.length, CHUNK_BYTES)};
        readable = listing_reader_feed(reader, chunk, NULL);
        stretch = text_after(stretch, chunk.length);
    }
    if (readable)
        listing_reader_finish(reader, NULL);
    listing_reader_free(reader);
}

static bool has_size(const GString *listing, int64_t code_bytes)
{
    struct text rest = {listing->str, listing->len};
    fixed printed;
    return scan_figure_after(&rest, LISTING_FOOTER, &printed) &&
           printed == fixed_from_int(code_bytes);
}

static bool listings_fit(const struct tying *tying, unsigned first, unsigned end)
{
    unsigned used = 0;
    for (unsigned i = first; tying->transcript->listings && i < end; i++)
        if (tying->code_bytes[i] > 0 &&
            (used == tying->listings->len ||
             !has_size(tying->listings->pdata[used++], tying->code_bytes[i])))
            return false;
    return used == tying->listings->len;
}

/* `listing` is the index of the context's listing, if it should have one. */
static void settle_compiled(struct tying *tying, unsigned context, unsigned listing)
{
    struct replayed *replayed = tying->contexts[context];
    replayed->outcome = OUTCOME_COMPILED;
    if (!tying->transcript->listings)
        return;
    if (tying->code_bytes[context] == 0) {
        replayed->outcome = OUTCOME_MISSED;
        replayed->note = g_strdup(NO_CODE_NOTE);
    } else if (listing < tying->listings->len) {
        replayed->printed = g_steal_pointer(&tying->listings->pdata[listing]);
    } else {
        replayed->outcome = OUTCOME_DAMAGED;
        replayed->note = g_strdup("it compiled, but the JIT printed no whole listing");
    }
}

/* Contexts `first` up to `end` compiled, and printed their listings into `stretch`. */
static void settle_stretch(struct tying *tying, struct text stretch, unsigned first, unsigned end)
{
    read_listings(tying, stretch);
    if (!listings_fit(tying, first, end))
        return;
    for (unsigned i = first, listing = 0; i < end; i++) {
        settle_compiled(tying, i, listing);
        listing += tying->code_bytes[i] > 0;
    }
}

static void settle_by_line(struct replayed *replayed, const struct log_line *line)
{
    replayed->outcome = line->outcome;
    replayed->note = log_line_note(line, &replayed->method);
}

/* Whether the contexts that did not compile have one line each, in order. Old releases give an
 * assert no number. */
static bool lines_fit(const struct tying *tying, const GArray *lines)
{
    unsigned used = 0;
    for (unsigned i = 0; i < tying->transcript->count; i++) {
        if (tying->code_bytes[i] != NOT_COMPILED)
            continue;
        if (used == lines->len)
            return false;
        unsigned number = g_array_index(lines, struct log_line, used++).number;
        if (number != 0 && number != i + 1)
            return false;
    }
    return used == lines->len;
}

static void settle_many(struct tying *tying, struct text output, const GArray *lines)
{
    unsigned count = tying->transcript->count;
    if (!lines_fit(tying, lines)) {
        for (unsigned i = 0; i < count; i++)
            tying->contexts[i]->suspect = tying->code_bytes[i] == NOT_COMPILED;
        return;
    }
    const char *start = output.data;
    unsigned first = 0;
    for (unsigned i = 0, used = 0; i < count; i++) {
        if (tying->code_bytes[i] != NOT_COMPILED)
            continue;
        const struct log_line *line = &g_array_index(lines, struct log_line, used++);
        settle_stretch(tying, scan_range(start, line->whole.data), first, i);
        settle_by_line(tying->contexts[i], line);
        start = scan_end(line->whole);
        first = i + 1;
    }
    settle_stretch(tying, scan_range(start, scan_end(output)), first, count);
}

static void settle_lone(struct tying *tying, struct text output, const GArray *lines)
{
    struct replayed *replayed = tying->contexts[0];
    bool compiled = tying->code_bytes[0] != NOT_COMPILED;
    const struct log_line *cause = NULL;
    for (unsigned i = 0; i < lines->len && !(cause && cause->outcome == OUTCOME_ASSERT); i++) {
        const struct log_line *line = &g_array_index(lines, struct log_line, i);
        if (line->outcome == OUTCOME_ASSERT || !compiled)
            cause = line;
    }
    if (cause) {
        settle_by_line(replayed, cause);
    } else if (!compiled) {
        replayed->note = log_line_error_note(tying->transcript->standard_error, &replayed->outcome);
    } else {
        /* After a fallback to MinOpts, the last listing is the code that counts. */
        read_listings(tying, output);
        settle_compiled(tying, 0, MAX(tying->listings->len, 1) - 1);
    }
}

static bool check_lists(const struct tying *tying, struct text output, GError **error)
{
    unsigned with_code = 0;
    for (unsigned i = 0; i < tying->transcript->count; i++)
        with_code += tying->code_bytes[i] > 0;
    if (!tying->transcript->listings || with_code < 2 || text_find(output, LISTING_HEADER))
        return true;
    return error_input(error, "the JIT compiles but prints no listings; use a Checked JIT or a "
                              "Release JIT of .NET 8 or later, and do not set JitStdOutFile");
}

bool transcript_settle(const struct transcript *transcript, struct replayed *const *contexts,
                       GError **error)
{
    if (transcript->sizes.length == 0)
        return error_system(error, "superpmi did not write its table of code sizes");
    struct text output = scan_range(transcript->standard_output.data, find_summary(transcript));
    g_autofree int64_t *code_bytes = read_sizes(transcript);
    g_autoptr(GPtrArray) listings = g_ptr_array_new_with_free_func(free_string);
    struct tying tying = {transcript, contexts, code_bytes, listings};
    if (!check_lists(&tying, output, error))
        return false;

    g_autoptr(GArray) lines = log_line_find_all(output);
    if (transcript->count == 1)
        settle_lone(&tying, output, lines);
    else
        settle_many(&tying, output, lines);
    return true;
}
