#include "jit/analysis/line_prefix.h"

#include "base/scan.h"
#include "jit/listing/listing_line.h"
#include "jit/listing/listing_marks.h"

static struct text skip_while(struct text text, bool (*test)(char))
{
    while (text.length && test(text.data[0]))
        text = text_after(text, 1);
    return text;
}

/* Moves *line past a prefix like `sample`, if it has one. Columns may be padded differently. */
static bool skip_prefix(struct text *line, struct text sample)
{
    struct text rest = *line;
    struct text pattern = scan_trim(sample);
    size_t last_blanks = (size_t)(scan_end(sample) - scan_end(pattern));
    while (pattern.length) {
        pattern = skip_while(pattern, scan_is_blank);
        rest = skip_while(rest, scan_is_blank);
        if (rest.length == 0)
            return false;
        if (scan_is_digit(pattern.data[0]) && scan_is_digit(rest.data[0])) {
            pattern = skip_while(pattern, scan_is_digit);
            rest = skip_while(rest, scan_is_digit);
        } else if (pattern.data[0] == rest.data[0]) {
            pattern = text_after(pattern, 1);
            rest = text_after(rest, 1);
        } else {
            return false;
        }
    }
    for (; last_blanks && rest.length && scan_is_blank(rest.data[0]); last_blanks--)
        rest = text_after(rest, 1);
    *line = rest;
    return true;
}

/* What stands before `header` on its line. */
static struct text text_before(struct text lines, const char *header)
{
    const char *line_break = memrchr(lines.data, '\n', (size_t)(header - lines.data));
    return scan_range(line_break ? line_break + 1 : lines.data, header);
}

/* The prefix of the first header that has one, or an empty text. */
static struct text first_prefix(struct text lines)
{
    const char *header = lines.data;
    for (; (header = listing_find_mark(lines, header, LISTING_HEADER)); header++) {
        struct text before = text_before(lines, header);
        if (scan_trim(before).length)
            return before;
    }
    return (struct text){0};
}

static void learn(struct line_prefix *prefix, struct text sample)
{
    g_string_truncate(prefix->pattern, 0);
    if (scan_trim(sample).length)
        g_string_append_len(prefix->pattern, sample.data, (gssize)sample.length);
}

/* A program's output that ends without a line break also stands before a header, but not before
 * the line that follows. */
static struct text strip_line(struct line_prefix *prefix, struct text line)
{
    const char *header = listing_find_mark(line, line.data, LISTING_HEADER);
    if (header) {
        learn(prefix, scan_range(line.data, header));
        prefix->confirmed = false;
        return scan_range(header, scan_end(line));
    }
    if (prefix->pattern->len == 0 || scan_trim(line).length == 0)
        return line;
    if (!skip_prefix(&line, (struct text){prefix->pattern->str, prefix->pattern->len}) &&
        !prefix->confirmed)
        g_string_truncate(prefix->pattern, 0);
    prefix->confirmed = true;
    return line;
}

/* Statistics come before the first header, so its prefix applies from the start of the chunk. */
static void learn_ahead(struct line_prefix *prefix, struct text lines, struct text sample)
{
    struct text rest = scan_range(scan_end(sample), scan_end(lines));
    bool is_first = listing_find_mark(lines, lines.data, LISTING_HEADER) == rest.data;
    if (is_first && scan_past(&rest, "\n") && skip_prefix(&rest, sample)) {
        learn(prefix, sample);
        prefix->confirmed = true;
    }
}

struct text line_prefix_strip(struct line_prefix *prefix, struct text lines)
{
    if (!prefix->pattern || prefix->pattern->len == 0) {
        struct text sample = first_prefix(lines);
        if (sample.length == 0)
            return lines;
        if (!prefix->pattern) {
            prefix->pattern = g_string_new(NULL);
            prefix->out = g_string_new(NULL);
        }
        learn_ahead(prefix, lines, sample);
    }
    g_string_truncate(prefix->out, 0);
    for (struct text line; text_next_line(&lines, &line);) {
        line = strip_line(prefix, line);
        g_string_append_len(prefix->out, line.data, (gssize)line.length);
        if (lines.data[-1] == '\n')
            g_string_append_c(prefix->out, '\n');
    }
    return (struct text){prefix->out->str, prefix->out->len};
}

void line_prefix_fini(struct line_prefix *prefix)
{
    if (prefix->pattern) {
        g_string_free(prefix->pattern, TRUE);
        g_string_free(prefix->out, TRUE);
    }
    *prefix = (struct line_prefix){0};
}
