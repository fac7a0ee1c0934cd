#include "jit/engines/superpmi/transcript.h"

#include "base/scan.h"
#include "jit/engines/superpmi/log_line.h"
#include "jit/engines/superpmi/pairing.h"
#include "jit/listing/listing_figures.h"
#include "jit/listing/listing_line.h"
#include "jit/listing/listing_reader.h"

#define NO_CODE_NOTE "no code: invalid IL, a recorded exception, or a method that the JIT skips"

struct reading {
    const struct transcript *transcript;
    struct replayed *const *contexts;
    int64_t *code_bytes; /* for each context, or TRANSCRIPT_NOT_COMPILED */
    GArray *lines;       /* struct log_line */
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

bool transcript_is_whole(const struct transcript *transcript)
{
    g_autofree char *summary = g_strdup_printf("Loaded %u  Jitted ", transcript->count);
    return scan_find_last(transcript->standard_output, summary) != NULL;
}

int64_t *transcript_read_sizes(const struct transcript *transcript)
{
    int64_t *code_bytes = g_new(int64_t, transcript->count);
    for (unsigned i = 0; i < transcript->count; i++)
        code_bytes[i] = TRANSCRIPT_NOT_COMPILED;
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
    g_autofree int64_t *code_bytes = transcript_read_sizes(transcript);
    unsigned by_sizes = transcript->count;
    while (by_sizes > 0 && code_bytes[by_sizes - 1] == TRANSCRIPT_NOT_COMPILED)
        by_sizes--;

    /* The table may be buffered, while a Checked JIT flushes at every footer. */
    g_autoptr(GArray) lines = log_line_find_all(transcript->standard_output);
    unsigned by_output = lines->len;
    for (struct text rest = transcript->printed; scan_past(&rest, LISTING_FOOTER);)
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
    if (piece->state == LISTING_CUT)
        return true;
    /* Before .NET 8, statistics precede a listing. Any that follow the footer are those of a later
     * context, which failed before it printed its header. */
    struct text text = piece->text;
    const char *footer = scan_find_last(text, LISTING_FOOTER);
    const char *foreign =
        footer ? text_find(scan_range(footer, scan_end(text)), "\n" LISTING_LSRA_TITLE) : NULL;
    if (foreign)
        text = scan_range(text.data, foreign + 1);
    g_ptr_array_add(data, g_string_new_len(text.data, (gssize)text.length));
    return true;
}

/* The whole listings, as GString. NULL if one is too long to be read. */
static GPtrArray *read_listings(struct text printed, GError **error)
{
    g_autoptr(GPtrArray) listings = g_ptr_array_new_with_free_func(free_string);
    struct listing_reader *reader = listing_reader_new(keep_whole_listing, listings);
    bool read = listing_reader_feed(reader, printed, error) && listing_reader_finish(reader, error);
    listing_reader_free(reader);
    return read ? g_steal_pointer(&listings) : NULL;
}

static void settle_by_line(struct replayed *replayed, const struct log_line *line)
{
    replayed_fini(replayed);
    replayed->outcome = line->outcome;
    replayed->note = log_line_note(line, &replayed->method);
}

/* A context's first assert is what counts. Without one, it is the miss that ended it. */
static void settle_numbered(const struct reading *reading)
{
    unsigned count = reading->transcript->count;
    for (unsigned i = 0; i < reading->lines->len; i++) {
        const struct log_line *line = &g_array_index(reading->lines, struct log_line, i);
        unsigned number = count == 1 ? 1 : line->number;
        if (number == 0 || number > count)
            continue;
        struct replayed *replayed = reading->contexts[number - 1];
        if (replayed->outcome != OUTCOME_ASSERT &&
            (line->outcome == OUTCOME_ASSERT ||
             reading->code_bytes[number - 1] == TRANSCRIPT_NOT_COMPILED))
            settle_by_line(replayed, line);
    }
}

static bool is_unexplained(const struct reading *reading, unsigned context)
{
    return reading->code_bytes[context] == TRANSCRIPT_NOT_COMPILED &&
           reading->contexts[context]->outcome == OUTCOME_ABSENT;
}

/* Before .NET 8, an assert does not name its context. If there is one for each failure that is not
 * yet explained, they pair up in order. False if some could be any context's. */
static bool settle_unnumbered(const struct reading *reading)
{
    g_autoptr(GPtrArray) asserts = g_ptr_array_new();
    g_autoptr(GPtrArray) failed = g_ptr_array_new();
    for (unsigned i = 0; i < reading->lines->len; i++)
        if (g_array_index(reading->lines, struct log_line, i).number == 0)
            g_ptr_array_add(asserts, &g_array_index(reading->lines, struct log_line, i));
    for (unsigned i = 0; i < reading->transcript->count; i++)
        if (is_unexplained(reading, i))
            g_ptr_array_add(failed, reading->contexts[i]);
    if (asserts->len != failed->len)
        return asserts->len == 0;
    for (unsigned i = 0; i < asserts->len; i++)
        settle_by_line(failed->pdata[i], asserts->pdata[i]);
    return true;
}

/* Only standard error tells why these failed, and it can be read only for one context. */
static void settle_unexplained(const struct reading *reading)
{
    const struct transcript *transcript = reading->transcript;
    for (unsigned i = 0; i < transcript->count; i++) {
        struct replayed *replayed = reading->contexts[i];
        if (!is_unexplained(reading, i))
            continue;
        if (transcript->count == 1)
            replayed->note = log_line_error_note(transcript->standard_error, &replayed->outcome);
        else
            replayed->suspect = true;
    }
}

/* The contexts that compiled, and for which no listing is due. */
static void settle_unlisted(const struct reading *reading)
{
    for (unsigned i = 0; i < reading->transcript->count; i++) {
        struct replayed *replayed = reading->contexts[i];
        if (replayed->outcome != OUTCOME_ABSENT ||
            reading->code_bytes[i] == TRANSCRIPT_NOT_COMPILED)
            continue;
        if (!reading->transcript->listings) {
            replayed->outcome = OUTCOME_COMPILED;
        } else if (reading->code_bytes[i] == 0) {
            replayed->outcome = OUTCOME_MISSED;
            replayed->note = g_strdup(NO_CODE_NOTE);
        }
    }
}

static void give_listing(struct replayed *replayed, GPtrArray *listings, unsigned index)
{
    replayed->outcome = OUTCOME_COMPILED;
    replayed->printed = g_steal_pointer(&listings->pdata[index]);
}

static void list_lone(const struct reading *reading)
{
    struct replayed *replayed = reading->contexts[0];
    if (replayed->outcome != OUTCOME_ABSENT)
        return;
    g_autoptr(GError) cause = NULL;
    g_autoptr(GPtrArray) listings = read_listings(reading->transcript->printed, &cause);
    /* After a fallback to MinOpts, the last listing is the code that counts. */
    if (listings && listings->len > 0) {
        give_listing(replayed, listings, listings->len - 1);
        return;
    }
    replayed->outcome = OUTCOME_DAMAGED;
    replayed->note =
        g_strdup(cause ? cause->message : "it compiled, but the JIT printed no whole listing");
}

static void list_many(const struct reading *reading)
{
    const struct transcript *transcript = reading->transcript;
    /* If this fails, the contexts stay open until the one at fault is alone and gets the error. */
    g_autoptr(GPtrArray) listings = read_listings(transcript->printed, ERROR_NOT_NEEDED);
    if (!listings)
        return;
    g_autofree struct pairing_context *keys = g_new(struct pairing_context, transcript->count);
    g_autofree struct replayed **owners = g_new(struct replayed *, transcript->count);
    unsigned with_code = 0;
    for (unsigned i = 0; i < transcript->count; i++) {
        if (reading->code_bytes[i] <= 0)
            continue;
        owners[with_code] = reading->contexts[i];
        keys[with_code++] = (struct pairing_context){
            reading->code_bytes[i], transcript->methods ? transcript->methods[i] : NULL};
    }
    g_autofree int *chosen = pairing_find(keys, with_code, listings);
    for (unsigned i = 0; i < with_code; i++)
        if (chosen[i] != PAIRING_UNKNOWN && owners[i]->outcome == OUTCOME_ABSENT)
            give_listing(owners[i], listings, chosen[i]);
}

static bool check_lists(const struct reading *reading, GError **error)
{
    const struct transcript *transcript = reading->transcript;
    unsigned with_code = 0;
    for (unsigned i = 0; i < transcript->count; i++)
        with_code += reading->code_bytes[i] > 0;
    if (!transcript->listings || with_code < 2 || text_find(transcript->printed, LISTING_HEADER))
        return true;
    return error_input(error, "the JIT compiles but prints no listings; use a Checked JIT, or a "
                              "Release JIT of .NET 8 or later");
}

bool transcript_settle(const struct transcript *transcript, struct replayed *const *contexts,
                       GError **error)
{
    if (transcript->sizes.length == 0)
        return error_system(error, "superpmi did not write its table of code sizes");
    g_autofree int64_t *code_bytes = transcript_read_sizes(transcript);
    g_autoptr(GArray) lines = log_line_find_all(transcript->standard_output);
    struct reading reading = {transcript, contexts, code_bytes, lines};
    if (!check_lists(&reading, error))
        return false;

    bool is_alone = transcript->count == 1;
    settle_numbered(&reading);
    bool knows_asserts = is_alone || settle_unnumbered(&reading);
    settle_unexplained(&reading);
    if (!knows_asserts)
        return true;
    settle_unlisted(&reading);
    if (transcript->listings && is_alone)
        list_lone(&reading);
    else if (transcript->listings)
        list_many(&reading);
    return true;
}
