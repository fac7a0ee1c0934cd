#include "jit/normal/listing_diff.h"

#include "jit/normal/label_names.h"
#include "jit/normal/line_diff.h"
#include "jit/normal/operands.h"

#define INDENT "       "

/* One side, twice and line for line: `keys` is normalised and is what gets compared, while `lines`
 * keeps the JIT's spelling and is what gets printed. */
struct rendering {
    GString *keys;
    GPtrArray *lines;
};

struct printer {
    GString *out;
    const struct rendering *renderings; /* NULL to print the lines that were compared */
};

static void print_hunk(const struct line_hunk *hunk, void *data)
{
    const struct printer *printer = data;
    g_string_append(printer->out, "@@");
    FOR_EACH_SIDE (side)
        g_string_append_printf(printer->out, " %c%u,%u", side == SIDE_BASE ? '-' : '+',
                               hunk->first[side] + (hunk->count[side] > 0), hunk->count[side]);
    g_string_append(printer->out, " @@\n");
}

static void print_line(char origin, unsigned index, struct text line, void *data)
{
    const struct printer *printer = data;
    if (printer->renderings)
        line =
            text_of(printer->renderings[origin == '-' ? SIDE_BASE : SIDE_DIFF].lines->pdata[index]);
    g_string_append_c(printer->out, origin);
    g_string_append_len(printer->out, line.data, (gssize)line.length);
    g_string_append_c(printer->out, '\n');
}

static char *print_diff(const struct text texts[SIDE_COUNT], const struct rendering *renderings,
                        unsigned context_lines)
{
    g_autoptr(GString) out = g_string_new(NULL);
    struct printer printer = {out, renderings};
    line_diff(texts, context_lines, print_hunk, print_line, &printer);
    return g_utf8_make_valid(out->str, (gssize)out->len);
}

char *text_diff(struct text base, struct text diff, unsigned context_lines)
{
    return print_diff((struct text[]){base, diff}, NULL, context_lines);
}

static void render_label(struct rendering *rendering, uint32_t number)
{
    if (number == 0)
        return;
    g_string_append_printf(rendering->keys, "%u:\n", number);
    g_ptr_array_add(rendering->lines, g_strdup_printf(OPERANDS_LABEL "%02u:", number));
}

static void render_side(struct rendering *rendering, const struct normaliser *normal,
                        struct text printed, const struct label_names *names, enum side side)
{
    const GArray *jumps = normaliser_jumps(normal);
    struct text keys = normaliser_text(normal);
    struct text key;
    struct text line;
    unsigned next_jump = 0;
    uint32_t index = 0;
    for (; text_next_line(&keys, &key) && text_next_line(&printed, &line); index++) {
        render_label(rendering, names->numbers[side][index]);
        GString *shown = g_string_new(text_starts_with(line, "RWD") ? "" : INDENT);
        g_string_append_len(rendering->keys, key.data, (gssize)key.length);
        for (; next_jump < jumps->len; next_jump++) {
            const struct normal_jump *jump = &g_array_index(jumps, struct normal_jump, next_jump);
            const char *mark = memchr(line.data, OPERANDS_LABEL_MARK, line.length);
            if (jump->line != index || !mark)
                break;
            uint32_t number = label_names_of_jump(names, side, jump);
            g_string_append_printf(rendering->keys, " %u", number);
            g_string_append_len(shown, line.data, mark - line.data);
            g_string_append_printf(shown, OPERANDS_LABEL "%02u", number);
            line = text_after(line, (size_t)(mark + 1 - line.data));
        }
        g_string_append_c(rendering->keys, '\n');
        g_string_append_len(shown, line.data, (gssize)line.length);
        g_ptr_array_add(rendering->lines, g_string_free(shown, FALSE));
    }
    render_label(rendering, names->numbers[side][index]);
}

static char *diff_view(const struct listing *listings, struct normaliser *const *normalisers,
                       unsigned view, unsigned context_lines)
{
    view |= NORMAL_HANDLE_NAMES;
    FOR_EACH_SIDE (side)
        normaliser_read(normalisers[side], &listings[side], view);
    struct label_names names;
    label_names_init(&names, normalisers);

    struct normaliser *printed = normaliser_new();
    struct rendering renderings[SIDE_COUNT];
    struct text keys[SIDE_COUNT];
    FOR_EACH_SIDE (side) {
        struct rendering *rendering = &renderings[side];
        *rendering = (struct rendering){g_string_new(NULL), g_ptr_array_new_with_free_func(g_free)};
        normaliser_read(printed, &listings[side], view | NORMAL_AS_PRINTED);
        render_side(rendering, normalisers[side], normaliser_text(printed), &names, side);
        keys[side] = (struct text){rendering->keys->str, rendering->keys->len};
    }
    char *hunks = print_diff(keys, renderings, context_lines);
    FOR_EACH_SIDE (side) {
        g_string_free(renderings[side].keys, TRUE);
        g_ptr_array_unref(renderings[side].lines);
    }
    normaliser_free(printed);
    label_names_fini(&names);
    return hunks;
}

static enum status judge(const struct listing *listings, struct normaliser *const *normalisers,
                         bool mask_addresses)
{
    struct fingerprint prints[SIDE_COUNT];
    FOR_EACH_SIDE (side) {
        normaliser_read(normalisers[side], &listings[side], 0);
        normaliser_fingerprint(normalisers[side], &prints[side]);
    }
    return fingerprint_compare(&prints[SIDE_BASE], &prints[SIDE_DIFF], mask_addresses);
}

enum status listing_diff_status(const struct text listings[SIDE_COUNT], bool mask_addresses)
{
    struct listing parsed[SIDE_COUNT];
    struct normaliser *normalisers[SIDE_COUNT];
    FOR_EACH_SIDE (side) {
        listing_parse_excerpt(&parsed[side], listings[side]);
        normalisers[side] = normaliser_new();
    }
    enum status status = judge(parsed, normalisers, mask_addresses);
    FOR_EACH_SIDE (side) {
        listing_fini(&parsed[side]);
        normaliser_free(normalisers[side]);
    }
    return status;
}

char *listing_diff(const struct text listings[SIDE_COUNT], unsigned view, unsigned context_lines)
{
    struct listing parsed[SIDE_COUNT];
    struct normaliser *normalisers[SIDE_COUNT];
    FOR_EACH_SIDE (side) {
        listing_parse_excerpt(&parsed[side], listings[side]);
        normalisers[side] = normaliser_new();
    }
    enum status status = judge(parsed, normalisers, !(view & VIEW_ADDRESSES));
    /* Listings can be the same and still word a comment differently. */
    bool has_nothing_to_show = status >= STATUS_ADDRESS_ONLY && !(view & ~VIEW_ADDRESSES);
    char *hunks =
        has_nothing_to_show ? g_strdup("") : diff_view(parsed, normalisers, view, context_lines);
    if (!*hunks && status == STATUS_CHANGED) {
        g_free(hunks);
        hunks = diff_view(parsed, normalisers, view | VIEW_ENCODINGS, context_lines);
    }
    FOR_EACH_SIDE (side) {
        listing_fini(&parsed[side]);
        normaliser_free(normalisers[side]);
    }
    return hunks;
}
