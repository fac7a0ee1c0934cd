#include "jit/analysis/jit_dump.h"

#include "base/scan.h"
#include "jit/listing/listing_line.h"

/* A dump prints the locals and the instruction groups several times. The last of each counts. */
struct jit_dump {
    char *name;
    GString *opening; /* the comments under the header */
    GString *locals;
    GString *code;     /* from the first label on, with the emitter's remarks still in it */
    GString *comments; /* `opening` or `locals` while their lines are being read, else NULL */
    char *footer;
    size_t lines;
};

static void append_line(GString *out, struct text line)
{
    g_string_append_c(g_string_append_len(out, line.data, (gssize)line.length), '\n');
}

static void set_name(struct jit_dump *dump, struct text name)
{
    g_free(dump->name);
    dump->name = g_strndup(name.data, name.length);
}

struct jit_dump *jit_dump_new(struct text start)
{
    struct jit_dump *dump = g_new(struct jit_dump, 1);
    *dump = (struct jit_dump){
        .opening = g_string_new(NULL),
        .locals = g_string_new(NULL),
        .code = g_string_new(NULL),
        .lines = 1,
    };
    scan_past(&start, JIT_DUMP_START);
    const char *hash = scan_find(start, " (MethodHash");
    set_name(dump, hash ? scan_range(start.data, hash) : start);
    return dump;
}

/* "Unix x64", worded as in a listing. */
static void write_platform(struct jit_dump *dump, struct text platform)
{
    struct text arch = platform;
    if (!scan_past(&arch, " "))
        return;
    g_autofree char *capitals = g_ascii_strup(arch.data, (gssize)arch.length);
    g_string_printf(dump->opening, "; Emitting code for %s, %.*s\n", capitals,
                    (int)(arch.data - 1 - platform.data), platform.data);
}

static bool is_first_label(struct text line)
{
    const char *group = text_starts_with(line, "G_M") ? scan_find(line, "_IG") : NULL;
    return group && text_starts_with(scan_range(group, scan_end(line)), "_IG01:");
}

bool jit_dump_read(struct jit_dump *dump, struct text line)
{
    dump->lines++;
    struct text rest = scan_trim(line);
    if (text_starts_with(rest, LISTING_FOOTER)) {
        dump->footer = g_strndup(rest.data, rest.length);
        if (scan_past(&rest, " for method "))
            set_name(dump, rest);
        return false;
    }
    if (scan_skip(&rest, LISTING_HEADER)) {
        set_name(dump, rest);
        dump->comments = g_string_truncate(dump->opening, 0);
    } else if (text_equals(rest, "; Final local variable assignments")) {
        append_line(dump->comments = g_string_truncate(dump->locals, 0), rest);
    } else if (is_first_label(rest)) {
        dump->comments = NULL;
        append_line(g_string_truncate(dump->code, 0), rest);
    } else if (dump->comments && text_starts_with(rest, ";")) {
        append_line(dump->comments, rest);
    } else if (dump->code->len) {
        append_line(dump->code, line);
    } else if (scan_skip(&rest, "Generating code for ")) {
        write_platform(dump, rest);
    } else {
        dump->comments = NULL;
    }
    return true;
}

/* In a dump every instruction has a number, "IN0001:", which tells it from the emitter's remarks.
 * If none has, nothing can safely be left out. */
static void append_code(GString *out, struct text code)
{
    bool numbered = scan_find(code, "\nIN0") != NULL;
    struct listing_cursor cursor = {.rest = code};
    for (struct listing_line line; listing_next_line(&cursor, &line);) {
        bool is_remark = (line.kind == LINE_UNKNOWN || line.kind == LINE_INSTRUCTION) &&
                         !(text_starts_with(line.whole, "IN") && line.whole.length > 2 &&
                           g_ascii_isxdigit(line.whole.data[2]));
        if (!numbered || !is_remark)
            append_line(out, line.whole);
    }
}

void jit_dump_finish(struct jit_dump *dump, GString *out)
{
    size_t start = out->len;
    g_string_append_printf(out, LISTING_HEADER "%s\n%s%s", dump->name, dump->opening->str,
                           dump->locals->str);
    append_code(out, (struct text){dump->code->str, dump->code->len});
    if (dump->footer)
        append_line(out, text_of(dump->footer));
    size_t written = scan_count_lines((struct text){out->str + start, out->len - start});
    for (; written < dump->lines; written++)
        g_string_append_c(out, '\n');
    g_free(dump->name);
    g_string_free(dump->opening, TRUE);
    g_string_free(dump->locals, TRUE);
    g_string_free(dump->code, TRUE);
    g_free(dump->footer);
    g_free(dump);
}
