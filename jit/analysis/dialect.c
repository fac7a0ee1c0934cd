#include "jit/analysis/dialect.h"

#include "base/scan.h"
#include "jit/analysis/jit_dump.h"
#include "jit/listing/listing_line.h"

#define FOOTER_NAME " for method "
#define DISASMO_HEADER "; Method "
#define DISASMO_FOOTER "; Total bytes of code: "
#define BENCHMARK_FENCE "```assembly"
/* A word of this many hex digits is more than a 32-bit constant, and may be an address. */
#define LONG_NUMBER_DIGITS 10

static void append(GString *out, struct text text)
{
    g_string_append_len(out, text.data, (gssize)text.length);
}

static bool has_only_footers(struct text start)
{
    return !scan_find(start, LISTING_HEADER) && !scan_find(start, "G_M") &&
           !scan_find(start, JIT_DUMP_START) && scan_past(&start, LISTING_FOOTER) &&
           scan_find(scan_first_line(start), FOOTER_NAME);
}

static bool has_other_layout(struct text lines, bool at_start)
{
    return scan_find(lines, DISASMO_HEADER) ||
           (at_start && (scan_find(lines, JIT_DUMP_START) || scan_find(lines, BENCHMARK_FENCE)));
}

/* BenchmarkDotNet's labels are "M00_L01", and on x64 its numbers are hex with nothing to say so. */
static void append_benchmark_word(GString *out, struct text word)
{
    struct text rest = word;
    uint64_t number;
    if (scan_skip(&rest, "M") && scan_integer(&rest, 10, &number) && scan_skip(&rest, "_L") &&
        scan_integer(&rest, 10, &number) && rest.length == 0) {
        g_string_append_printf(out, "G_M000_IG%02" G_GUINT64_FORMAT, number + 1);
        return;
    }
    rest = word;
    if (word.length >= LONG_NUMBER_DIGITS && scan_is_digit(word.data[0]) &&
        scan_integer(&rest, 16, &number) && rest.length == 0)
        g_string_append(out, "0x");
    append(out, word);
}

static void append_benchmark_line(GString *out, struct text line)
{
    const char *end = scan_end(line);
    for (const char *at = line.data; at < end;) {
        const char *word = at;
        while (at < end && (g_ascii_isalnum(*at) || *at == '_'))
            at++;
        if (at > word)
            append_benchmark_word(out, scan_range(word, at));
        else
            g_string_append_c(out, *at++);
    }
}

/* False if the line is not BenchmarkDotNet's. */
static bool rewrite_benchmark(struct dialect *dialect, struct text line)
{
    struct text rest = scan_trim(line);
    if (text_starts_with(rest, "```")) {
        dialect->in_fence = text_equals(rest, BENCHMARK_FENCE);
        dialect->in_method = false;
    } else if (scan_skip(&rest, "## ")) {
        g_free(dialect->runtime);
        dialect->runtime = g_ascii_strup(rest.data, (gssize)rest.length);
    } else if (text_starts_with(rest, LISTING_HEADER) || text_starts_with(rest, DISASMO_HEADER)) {
        dialect->in_fence = dialect->in_method = false;
    } else if (dialect->in_method) {
        dialect->in_method = !text_starts_with(rest, LISTING_FOOTER);
        append_benchmark_line(dialect->out, line);
        return true;
    } else if (dialect->in_fence && scan_skip(&rest, "; ") && scan_end(rest)[-1] == ')') {
        dialect->in_method = true;
        append(g_string_append(dialect->out, LISTING_HEADER), rest);
        if (dialect->runtime)
            g_string_append_printf(dialect->out, "\n; Emitting code for %s", dialect->runtime);
        dialect->extra_lines += dialect->runtime != NULL;
        return true;
    }
    return false;
}

/* Disasmo's header names a method as the JIT does, "Type:Name(int)". */
static bool rewrite_disasmo(GString *out, struct text line)
{
    line = scan_trim(line);
    if (scan_skip(&line, DISASMO_FOOTER))
        g_string_append(out, LISTING_FOOTER);
    else if (scan_skip(&line, DISASMO_HEADER) && scan_find(line, ":") && scan_find(line, "("))
        g_string_append(out, LISTING_HEADER);
    else
        return false;
    append(out, line);
    return true;
}

static void finish_dump(struct dialect *dialect)
{
    if (dialect->dump)
        jit_dump_finish(g_steal_pointer(&dialect->dump), dialect->out);
}

static void rewrite_line(struct dialect *dialect, struct text line, bool has_line_break)
{
    if (text_starts_with(scan_trim(line), JIT_DUMP_START)) {
        finish_dump(dialect);
        dialect->dump = jit_dump_new(line);
        return;
    }
    if (dialect->dump) {
        if (!jit_dump_read(dialect->dump, line))
            finish_dump(dialect);
        return;
    }
    /* Dropping a fence for each added line keeps the line numbers that messages give. */
    bool drops = dialect->extra_lines && text_equals(scan_trim(line), "```");
    struct text name = line;
    if (dialect->footers_only && text_starts_with(line, LISTING_FOOTER) &&
        scan_past(&name, FOOTER_NAME))
        g_string_append_printf(dialect->out, LISTING_HEADER "%.*s\n", (int)name.length, name.data);
    if (!rewrite_benchmark(dialect, line) && !rewrite_disasmo(dialect->out, line) && !drops)
        append(dialect->out, line);
    dialect->extra_lines -= drops;
    if (has_line_break && !drops)
        g_string_append_c(dialect->out, '\n');
}

struct text dialect_rewrite(struct dialect *dialect, struct text lines, bool at_start)
{
    if (!dialect->started)
        dialect->footers_only = has_only_footers(lines);
    dialect->started = true;
    dialect->rewrites =
        dialect->rewrites || dialect->footers_only || has_other_layout(lines, at_start);
    if (!dialect->rewrites)
        return lines;
    dialect->out = dialect->out ? g_string_truncate(dialect->out, 0) : g_string_new(NULL);
    if (lines.length == 0)
        finish_dump(dialect);
    for (struct text line; text_next_line(&lines, &line);)
        rewrite_line(dialect, line, dialect->footers_only || lines.data[-1] == '\n');
    return (struct text){dialect->out->str, dialect->out->len};
}

void dialect_fini(struct dialect *dialect)
{
    finish_dump(dialect);
    if (dialect->out)
        g_string_free(dialect->out, TRUE);
    g_free(dialect->runtime);
    *dialect = (struct dialect){0};
}
