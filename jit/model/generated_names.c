#include "jit/model/generated_names.h"

#include "base/error.h"
#include "base/scan.h"

/* The first group is the kind of name, and the second its numbers. The pattern starts by passing
 * over string literals, in which such text is the user's own. */
#define PATTERN                                                                                    \
    "String \".*(*SKIP)(*FAIL)|(?<=[>_])([bdop9]__|c__DisplayClass|c__|"                           \
    "f__Anonymous(?:Type|Delegate)|g__\\w+\\||g__\\w+?_)(\\d+(?:_\\d+)?)(?=__|\\W|$|_\\d)"

struct number {
    struct text kind;
    struct text digits;
};

static void *compile_pattern(void *data G_GNUC_UNUSED)
{
    return g_regex_new(PATTERN, G_REGEX_RAW | G_REGEX_OPTIMIZE, 0, ERROR_NOT_NEEDED);
}

static struct text group_of(const GMatchInfo *match, int group, struct text text)
{
    int start;
    int end;
    g_match_info_fetch_pos(match, group, &start, &end);
    return scan_range(text.data + start, text.data + end);
}

/* An array of struct number. The pattern cannot backtrack far, so matching does not fail. */
static GArray *find_numbers(struct text text)
{
    static GOnce once = G_ONCE_INIT;
    GArray *numbers = g_array_new(FALSE, FALSE, sizeof(struct number));
    if (!scan_find(text, "__"))
        return numbers;
    g_autoptr(GMatchInfo) match = NULL;
    g_regex_match_full(g_once(&once, compile_pattern, NULL), text.data, (gssize)text.length, 0, 0,
                       &match, ERROR_NOT_NEEDED);
    for (; g_match_info_matches(match); g_match_info_next(match, ERROR_NOT_NEEDED)) {
        struct number number = {group_of(match, 1, text), group_of(match, 2, text)};
        g_array_append_val(numbers, number);
    }
    return numbers;
}

/* `replacements` has as many as `numbers`, or is NULL to leave the digits out. */
static void replace(GString *out, struct text text, const GArray *numbers,
                    const GArray *replacements)
{
    const char *done = text.data;
    for (unsigned i = 0; i < numbers->len; i++) {
        struct text digits = g_array_index(numbers, struct number, i).digits;
        g_string_append_len(out, done, digits.data - done);
        done = scan_end(digits);
        if (!replacements)
            continue;
        digits = g_array_index(replacements, struct number, i).digits;
        g_string_append_len(out, digits.data, (gssize)digits.length);
    }
    g_string_append_len(out, done, scan_end(text) - done);
}

bool generated_names_erase(GString *out, struct text text)
{
    g_autoptr(GArray) numbers = find_numbers(text);
    replace(out, text, numbers, NULL);
    return numbers->len > 0;
}

void generated_names_renumber(GString *out, struct text text, struct text model)
{
    g_autoptr(GArray) numbers = find_numbers(text);
    g_autoptr(GArray) models = find_numbers(numbers->len ? model : text_of(""));
    bool are_alike = numbers->len == models->len;
    for (unsigned i = 0; are_alike && i < numbers->len; i++)
        are_alike = scan_same(g_array_index(numbers, struct number, i).kind,
                              g_array_index(models, struct number, i).kind);
    if (!are_alike)
        g_array_set_size(numbers, 0);
    replace(out, text, numbers, models);
}
