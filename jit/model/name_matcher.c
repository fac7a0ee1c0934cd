#include "jit/model/name_matcher.h"

#include "base/printable.h"
#include "base/scan.h"
#include "jit/model/name_parts.h"

/* Longer names are compared by their ends, to bound the time for the nearest ones. */
#define NEAREST_MAX_BYTES 64

struct near_name {
    unsigned distance;
    char *name;
};

struct name_matcher {
    char *text;
    char *folded_text;
    GString *path;
    struct text parameters;   /* a part of `text` */
    GStrv words;              /* of the path, without wildcards */
    const char *longest_word; /* every match but NAME_PART holds it */
    char *accessors[2];       /* the path, if it ends in a property */
    GPatternSpec *wildcards;  /* NULL if it has none */
    bool is_whole;            /* it has the JIT's return type, so it stands for one method */

    GString *folded; /* scratch, like the next */
    GString *other_path;
    struct near_name nearest[NAME_NEAREST_MAX + 1]; /* sorted; the last is spare */
    unsigned nearest_count;
};

/* Without a stack frame's "at", a listing's ";", and JitDisasm's "assembly!". */
static struct text strip_prefixes(const char *text)
{
    struct text name = text_of(text);
    scan_skip(&name, "at ");
    scan_skip(&name, "; ");
    scan_skip(&name, "Assembly listing for method ");
    size_t assembly = strcspn(name.data, "![(");
    return name.data[assembly] == '!' ? text_after(name, assembly + 1) : name;
}

static void read_words(struct name_matcher *matcher)
{
    const char *path = matcher->path->str;
    matcher->words = g_strsplit_set(path, ".*?", -1);
    matcher->longest_word = "";
    for (GStrv word = matcher->words; *word; word++)
        if (strlen(*word) > strlen(matcher->longest_word))
            matcher->longest_word = *word;
    const char *last = *path ? strrchr(path, '.') + 1 : path;
    matcher->accessors[0] = g_strdup_printf("%.*sget_%s", (int)(last - path), path, last);
    matcher->accessors[1] = g_strdup_printf("%.*sset_%s", (int)(last - path), path, last);
    if (strpbrk(path, "*?")) {
        g_autofree char *pattern = g_strconcat("*", path + (path[1] == '*'), NULL);
        matcher->wildcards = g_pattern_spec_new(pattern);
    }
}

struct name_matcher *name_matcher_new(const char *wanted)
{
    struct name_matcher *matcher = g_new0(struct name_matcher, 1);
    matcher->text = g_strstrip(g_utf8_make_valid(wanted, -1));
    matcher->folded_text = g_ascii_strdown(matcher->text, -1);
    matcher->path = g_string_new(NULL);
    matcher->parameters = name_read_path(strip_prefixes(matcher->text), matcher->path);
    matcher->is_whole = strstr(matcher->text, "):") != NULL;
    matcher->folded = g_string_new(NULL);
    matcher->other_path = g_string_new(NULL);
    read_words(matcher);
    return matcher;
}

void name_matcher_free(struct name_matcher *matcher)
{
    if (!matcher)
        return;
    for (unsigned i = 0; i < matcher->nearest_count; i++)
        g_free(matcher->nearest[i].name);
    g_clear_pointer(&matcher->wildcards, g_pattern_spec_free);
    g_free(matcher->accessors[0]);
    g_free(matcher->accessors[1]);
    g_strfreev(matcher->words);
    g_string_free(matcher->path, TRUE);
    g_string_free(matcher->folded, TRUE);
    g_string_free(matcher->other_path, TRUE);
    g_free(matcher->folded_text);
    g_free(matcher->text);
    g_free(matcher);
}

const char *name_matcher_text(const struct name_matcher *matcher)
{
    return matcher->text;
}

/* A listing's header has the tier after the name. */
static bool is_exact(const struct name_matcher *matcher, struct text method)
{
    struct text rest = strip_prefixes(matcher->text);
    return scan_skip(&rest, method.data) && (rest.length == 0 || text_starts_with(rest, " ("));
}

static bool has_words(const char *path, GStrv words)
{
    for (; path && *words; words++)
        path = (path = strstr(path, *words)) ? path + strlen(*words) : NULL;
    return path != NULL;
}

static enum name_match rate_path(struct name_matcher *matcher, struct text method)
{
    struct text parameters = name_read_path(method, matcher->other_path);
    const char *path = matcher->other_path->str;
    bool fits_wildcards =
        matcher->wildcards && g_pattern_spec_match_string(matcher->wildcards, path);
    if (!fits_wildcards && !g_str_has_suffix(path, matcher->path->str) &&
        !g_str_has_suffix(path, matcher->accessors[0]) &&
        !g_str_has_suffix(path, matcher->accessors[1]))
        return has_words(path, matcher->words) ? NAME_WORDS : NAME_NONE;
    if (matcher->is_whole || !name_parameters_fit(matcher->parameters, parameters))
        return NAME_OTHER_SIGNATURE;
    return fits_wildcards ? NAME_PART : NAME_METHOD;
}

enum name_match name_matcher_rate(struct name_matcher *matcher, struct text method)
{
    const char *folded = scan_fold(matcher->folded, method);
    bool is_part = strstr(folded, matcher->folded_text) != NULL;
    if (!strstr(folded, matcher->longest_word) || matcher->path->len == 0)
        return is_part ? NAME_PART : NAME_NONE;
    if (is_exact(matcher, method))
        return NAME_EXACT;
    enum name_match match = rate_path(matcher, method);
    return is_part ? MAX(match, NAME_PART) : match;
}

enum name_match name_match_least(enum name_match best)
{
    return CLAMP(best, NAME_WORDS, NAME_PART);
}

/* The fewest edits that make `wanted` a part of `path` that ends with it. */
static unsigned distance_to_end(struct text wanted, struct text path)
{
    wanted = text_after(wanted, wanted.length - MIN(wanted.length, NEAREST_MAX_BYTES));
    path = text_after(path, path.length - MIN(path.length, 3 * wanted.length / 2));
    unsigned costs[NEAREST_MAX_BYTES + 1];
    for (unsigned i = 0; i <= wanted.length; i++)
        costs[i] = i;
    for (size_t j = 0; j < path.length; j++) {
        unsigned diagonal = 0;
        for (size_t i = 1; i <= wanted.length; i++) {
            unsigned replaced = diagonal + (wanted.data[i - 1] != path.data[j]);
            diagonal = costs[i];
            costs[i] = MIN(replaced, MIN(costs[i], costs[i - 1]) + 1);
        }
    }
    return costs[wanted.length];
}

static int compare_near(const struct near_name *one, const struct near_name *other)
{
    return one->distance != other->distance ? (int)one->distance - (int)other->distance
                                            : strcmp(one->name, other->name);
}

/* The type and method as the JIT prints them, without generic arguments. */
static char *short_name_of(const char *method)
{
    GString *name = g_string_new(NULL);
    int depth = 0;
    for (const char *at = method; *at && (depth > 0 || *at != '('); at++) {
        if (depth == 0 && *at != '[')
            g_string_append_c(name, *at);
        depth += (*at == '[') - (*at == ']');
    }
    return g_string_free(name, FALSE);
}

void name_matcher_offer(struct name_matcher *matcher, const char *method)
{
    name_read_path(text_of(method), matcher->other_path);
    struct near_name *nearest = matcher->nearest;
    unsigned count = matcher->nearest_count;
    struct near_name offered = {
        distance_to_end(text_of(matcher->path->str), text_of(matcher->other_path->str)), NULL};
    /* A name that needs half of its letters changed is no help. */
    if (2 * offered.distance >= MIN(matcher->path->len, NEAREST_MAX_BYTES) ||
        (count == NAME_NEAREST_MAX && offered.distance > nearest[count - 1].distance))
        return;
    offered.name = short_name_of(method);
    unsigned place = count;
    while (place > 0 && compare_near(&nearest[place - 1], &offered) > 0)
        place--;
    if (place > 0 && compare_near(&nearest[place - 1], &offered) == 0) {
        g_free(offered.name);
        return;
    }
    memmove(&nearest[place + 1], &nearest[place], (count - place) * sizeof *nearest);
    nearest[place] = offered;
    if (count == NAME_NEAREST_MAX)
        g_free(nearest[count].name);
    else
        matcher->nearest_count++;
}

GStrv name_matcher_nearest(const struct name_matcher *matcher)
{
    GStrv names = g_new0(char *, matcher->nearest_count + 1);
    for (unsigned i = 0; i < matcher->nearest_count; i++)
        names[i] = g_strdup(matcher->nearest[i].name);
    return names;
}

char *name_describe_nearest(GStrv nearest)
{
    GString *text = g_string_new(nearest && *nearest ? "\nThe nearest names are:" : "");
    for (; nearest && *nearest; nearest++) {
        g_string_append(text, "\n  ");
        printable_append(text, text_of(*nearest));
    }
    return g_string_free(text, FALSE);
}
