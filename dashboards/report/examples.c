#include "dashboards/report/examples.h"

/* As in an asmdiffs report, a diff that moves the size by less than this is short enough to read.
 */
#define READABLE_BYTES 50
#define SIZE_EXAMPLES 3
#define SAME_SIZE_EXAMPLES 2
/* Enough that a list has a candidate left after other lists have taken its best rows. */
#define CANDIDATES EXAMPLES_MAX

void examples_init(struct examples *examples)
{
    struct ranking empty = {.capacity = CANDIDATES, .distinct_methods = true};
    *examples = (struct examples){.same_size = empty};
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        examples->moved[headline][false] = examples->moved[headline][true] = empty;
}

void examples_fini(struct examples *examples)
{
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        for (int rose = 0; rose < 2; rose++)
            ranking_fini(&examples->moved[headline][rose]);
    ranking_fini(&examples->same_size);
    for (unsigned i = 0; i < examples->count; i++)
        g_free(examples->chosen[i].text);
}

void examples_offer(struct examples *examples, struct candidate *candidate,
                    const struct pair pairs[HEADLINE_COUNT])
{
    struct pair size = pairs[headline_of(HEADLINE_SIZE, false)];
    struct rank rank = {
        .preferred = ABS(size.diff - size.base) < fixed_from_int(READABLE_BYTES),
        .amount = -size.base,
    };
    if (size.base == size.diff)
        ranking_offer(&examples->same_size, rank, candidate);
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++) {
        struct pair pair = pairs[headline];
        if (pair.base == pair.diff)
            continue;
        rank.score = steepness(pair.base, pair.diff);
        ranking_offer(&examples->moved[headline][pair.diff > pair.base], rank, candidate);
    }
}

char *example_cut(char *text)
{
    struct text rest = text_of(text);
    struct text line;
    size_t kept = 0;
    for (int lines = 0; text_next_line(&rest, &line); lines++) {
        if (lines == EXAMPLE_MAX_LINES || rest.data - text > EXAMPLE_MAX_BYTES) {
            text[kept] = '\0';
            char *cut = g_strconcat(text, "...\n", NULL);
            g_free(text);
            return cut;
        }
        kept = rest.data - text;
    }
    return text;
}

char *example_text(const struct kept_row *kept, report_diff_fn diff_of, void *data)
{
    g_autofree char *text =
        diff_of ? diff_of(&kept->source, &kept->row, EXAMPLE_CONTEXT_LINES, data) : NULL;
    return text && *text ? example_cut(g_steal_pointer(&text)) : NULL;
}

unsigned count_lines(const char *text)
{
    unsigned count = 0;
    for (const char *at = strchr(text, '\n'); at; at = strchr(at + 1, '\n'))
        count++;
    return count;
}

/* How much a line says: a changed instruction most, unless it is about a label or the frame, and a
 * hunk's header less than nothing. */
static int weight_of_line(const char *line)
{
    if (line[0] == '+' || line[0] == '-')
        return strstr(line, "IG") || strstr(line, "[sp") || strstr(line, " push ") ? 1 : 3;
    return line[0] == '@' ? -1 : 0;
}

char *example_excerpt(const char *text, unsigned most)
{
    unsigned count = count_lines(text);
    if (count <= most)
        return g_strdup(text);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    unsigned length = most - 2;
    unsigned first = 0; /* the first and last starts of the earliest run of best stretches */
    unsigned last = 0;
    int best = INT_MIN;
    for (unsigned start = 0; start + length <= count; start++) {
        int weight = 0;
        for (unsigned i = start; i < start + length; i++)
            weight += weight_of_line(lines[i]);
        if (weight > best)
            first = last = start;
        else if (weight == best && last + 1 == start)
            last = start;
        best = MAX(best, weight);
    }
    unsigned start = (first + last) / 2;
    GString *excerpt = g_string_new(start ? "...\n" : "");
    for (unsigned i = start; i < start + length; i++)
        g_string_append_printf(excerpt, "%s\n", lines[i]);
    g_string_append(excerpt, start + length < count ? "...\n" : "");
    return g_string_free(excerpt, false);
}

static bool is_told(const struct examples *examples, const struct kept_row *kept, bool by_pattern)
{
    for (unsigned i = 0; i < examples->count; i++) {
        const struct kept_row *chosen = examples->chosen[i].kept;
        if (chosen == kept || (by_pattern && kept->row.pattern &&
                               g_strcmp0(chosen->row.pattern, kept->row.pattern) == 0))
            return true;
    }
    return false;
}

/* Takes the best row that is not yet an example, preferring a pattern that no example shows. */
static void take_next(struct examples *examples, const struct ranking *ranking, unsigned headline)
{
    for (int by_pattern = 1; by_pattern >= 0; by_pattern--)
        for (unsigned i = 0; i < ranking->count && examples->count < EXAMPLES_MAX; i++)
            if (!is_told(examples, ranking->entries[i].kept, by_pattern)) {
                examples->chosen[examples->count++] =
                    (struct example){.kept = ranking->entries[i].kept, .headline = headline};
                return;
            }
}

static void take_both_ways(struct examples *examples, unsigned headline)
{
    take_next(examples, &examples->moved[headline][false], headline);
    take_next(examples, &examples->moved[headline][true], headline);
}

void examples_choose(struct examples *examples, report_diff_fn diff_of, void *data)
{
    unsigned size = headline_of(HEADLINE_SIZE, false);
    for (unsigned headline = 0; headline < HEADLINE_RANKED_COUNT; headline++)
        take_both_ways(examples, headline);
    for (int i = 1; i < SIZE_EXAMPLES; i++)
        take_both_ways(examples, size);
    for (int i = 0; i < SAME_SIZE_EXAMPLES; i++)
        take_next(examples, &examples->same_size, size);

    unsigned wanted = examples->count;
    examples->count = 0;
    for (unsigned i = 0; diff_of && i < wanted; i++) {
        struct example example = examples->chosen[i];
        g_autofree char *text =
            diff_of(&example.kept->source, &example.kept->row, EXAMPLE_CONTEXT_LINES, data);
        if (!text || !*text)
            continue;
        example.text = example_cut(g_steal_pointer(&text));
        examples->chosen[examples->count++] = example;
    }
}
