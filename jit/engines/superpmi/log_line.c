#include "jit/engines/superpmi/log_line.h"

#include "base/scan.h"

#define MISS_START "MISSING: Method context "
#define ASSERT_START "ISSUE: <ASSERT> "
#define NOTE_MAX_BYTES 4000

static bool read_number(struct log_line *line)
{
    uint64_t number;
    if (!scan_integer(&line->message, 10, &number) || number == 0 || number > G_MAXINT32)
        return false;
    line->number = number;
    return scan_skip(&line->message, " ");
}

static bool read_line(struct log_line *line)
{
    line->message = line->whole;
    if (scan_skip(&line->message, MISS_START))
        return read_number(line) && scan_skip(&line->message, "failed to replay: ");
    scan_skip(&line->message, ASSERT_START);
    return !scan_skip(&line->message, "#") || read_number(line);
}

static void find_lines(struct text output, const char *start, enum outcome outcome, GArray *lines)
{
    const char *found;
    while ((found = text_find(output, start))) {
        struct log_line line = {.outcome = outcome};
        const char *line_start = found;
        while (line_start > output.data && line_start[-1] != '\n')
            line_start--;
        /* A listing quotes the method's string literals, which can say anything. */
        size_t quotes = 0;
        for (const char *c = line_start; c < found; c++)
            quotes += *c == '"';
        output = scan_range(found, scan_end(output));
        text_next_line(&output, &line.whole);
        if (quotes % 2 == 0 && read_line(&line))
            g_array_append_val(lines, line);
    }
}

static int by_position(const void *left, const void *right)
{
    const struct log_line *a = left, *b = right;
    return (a->whole.data > b->whole.data) - (a->whole.data < b->whole.data);
}

GArray *log_line_find_all(struct text output)
{
    GArray *lines = g_array_new(false, false, sizeof(struct log_line));
    find_lines(output, MISS_START, OUTCOME_MISSED, lines);
    find_lines(output, ASSERT_START, OUTCOME_ASSERT, lines);
    g_array_sort(lines, by_position);
    /* One that is quoted in another's message is not a line of its own. */
    struct log_line *all = (struct log_line *)lines->data;
    unsigned kept = 0;
    for (unsigned i = 0; i < lines->len; i++)
        if (kept == 0 || all[i].whole.data >= scan_end(all[kept - 1].whole))
            all[kept++] = all[i];
    return g_array_set_size(lines, kept);
}

static char *valid_copy(struct text text)
{
    return g_utf8_make_valid(text.length ? text.data : "",
                             (gssize)MIN(text.length, NOTE_MAX_BYTES));
}

/* FILE (LINE) - Assertion failed 'CONDITION' in 'METHOD' during 'PHASE' (IL size ...) */
static char *assert_note(struct text message, char **method)
{
    const char *failed = text_find(message, " - Assertion failed '");
    const char *in = scan_find_last(message, "' in '");
    const char *end = scan_find_last(message, "' (IL size ");
    if (!failed || !in || !end || in < failed || end < in + strlen("' in '"))
        return valid_copy(message);

    struct text place = scan_range(message.data, failed);
    while (scan_past(&place, "/") || scan_past(&place, "\\")) {
    }
    struct text name = scan_range(in + strlen("' in '"), end);
    const char *during = scan_find_last(name, "' during '");
    *method = valid_copy(scan_range(name.data, during ? during : end));
    g_autofree char *condition = valid_copy(scan_range(failed + strlen(" - "), in + 1));
    g_autofree char *phase = valid_copy(during ? scan_range(during + 1, end + 1) : text_of(""));
    g_autofree char *file = valid_copy(place);
    return g_strdup_printf("%s%s at %s", condition, phase, file);
}

char *log_line_note(const struct log_line *line, char **method)
{
    return line->outcome == OUTCOME_ASSERT ? assert_note(line->message, method)
                                           : valid_copy(line->message);
}

char *log_line_error_note(struct text standard_error, enum outcome *outcome)
{
    struct text said = standard_error;
    if (!scan_past(&said, "ERROR: Exception thrown: ") &&
        !(text_find(said, "ERROR: Unexpected exception") && scan_past(&said, "ERROR: "))) {
        *outcome = OUTCOME_ERROR;
        return g_strdup("the JIT returned an error");
    }
    said = scan_first_line(said);
    bool is_fault = text_find(said, "AV Exception") || text_find(said, "Unexpected exception");
    *outcome = is_fault ? OUTCOME_CRASH : OUTCOME_ERROR;
    return valid_copy(said);
}
