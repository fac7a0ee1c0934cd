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

/* superpmi's words may follow other text on the line, and its message may quote anything. */
static bool read_line(struct text text, struct log_line *line)
{
    const char *miss = text_find(text, MISS_START);
    const char *assertion = text_find(text, ASSERT_START);
    *line = (struct log_line){.outcome = OUTCOME_MISSED, .message = text};
    if (miss && (!assertion || miss < assertion))
        return scan_past(&line->message, MISS_START) && read_number(line) &&
               scan_skip(&line->message, "failed to replay: ");
    line->outcome = OUTCOME_ASSERT;
    return scan_past(&line->message, ASSERT_START) &&
           (!scan_skip(&line->message, "#") || read_number(line));
}

GArray *log_line_find_all(struct text output)
{
    GArray *lines = g_array_new(false, false, sizeof(struct log_line));
    struct text text;
    struct log_line line;
    while (text_next_line(&output, &text))
        if (read_line(text, &line))
            g_array_append_val(lines, line);
    return lines;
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
