#include "jit/listing/listing.h"

#include "base/scan.h"
#include "jit/listing/listing_figures.h"
#include "jit/listing/listing_marks.h"

#define LINE_TYPICAL_BYTES 24
#define KEPT_LINES_MAX 16384

/* What the lines between header and footer add up to. */
struct body {
    uint64_t instructions; /* counted only if the footer does not say */
    uint64_t scored_groups;
    fixed group_scores;
    struct text first_label;
    uint64_t offset;
    fixed calls; /* how often the method ran, by its profile; 0 if it has none */
    bool mixed;  /* some of it is another method's */
};

/* "Type:Name(int):int (Tier1)". No blank stands before a signature's own parenthesis. */
static struct text split_tier(struct text *name)
{
    const char *open = name->length ? memrchr(name->data, '(', name->length) : NULL;
    const char *end = scan_end(*name);
    if (!open || open == name->data || open[-1] != ' ' || end[-1] != ')')
        return (struct text){0};
    *name = scan_trim(scan_range(name->data, open));
    return scan_range(open + 1, end - 1);
}

/* Before .NET 8, the tier is not in the header but in a comment just below it. */
static struct text tier_in_comments(struct text rest)
{
    enum {
        LINES_SEARCHED = 6
    };
    struct text line;
    for (int i = 0; i < LINES_SEARCHED && text_next_line(&rest, &line); i++) {
        if (text_starts_with(scan_trim(line), "; Tier-0 compilation"))
            return text_of("Tier0");
        if (text_starts_with(scan_trim(line), "; Tier-1 compilation"))
            return text_of("Tier1");
    }
    return text_of("");
}

bool listing_read_name(struct text text, struct text *method, struct text *tier)
{
    const char *header = listing_find_mark(text, text.data, LISTING_HEADER);
    if (!header)
        return false;
    text = scan_range(header + strlen(LISTING_HEADER), scan_end(text));
    *method = scan_first_line(text);
    *tier = split_tier(method);
    if (tier->length == 0)
        *tier = tier_in_comments(text);
    return true;
}

static bool tier_is_minopts(const char *tier)
{
    if (strstr(tier, "MinOpts") || strstr(tier, "Debug"))
        return true;
    return (strstr(tier, "Tier0") || strstr(tier, "Tier-0")) && !strstr(tier, "FullOpts");
}

static enum arch arch_named(struct text line)
{
    if (scan_find(line, "LOONGARCH") || scan_find(line, "RISC"))
        return ARCH_UNKNOWN;
    if (scan_find(line, "X64") || scan_find(line, "AMD64"))
        return ARCH_X64;
    if (scan_find(line, "ARM64"))
        return ARCH_ARM64;
    if (scan_find(line, "ARM"))
        return ARCH_ARM;
    if (scan_find(line, "X86") || scan_find(line, "x86") || scan_find(line, "Pentium"))
        return ARCH_X86;
    return ARCH_UNKNOWN;
}

struct text listing_read_platform(struct text text)
{
    return scan_past(&text, "; Emitting ") ? scan_first_line(text) : text_of("");
}

bool listing_platform_is_new(struct text platform)
{
    return scan_find(platform, " on ") != NULL;
}

static void read_platform(struct listing *listing, struct text line)
{
    listing->platform = line;
    listing->arch = arch_named(line);
    if (scan_find(line, "Windows"))
        listing->os = "windows";
    else if (scan_find(line, "Unix"))
        listing->os = "linux";
    else if (scan_find(line, "Apple") || scan_find(line, "MacOS"))
        listing->os = "osx";
}

static void read_opening_comment(struct listing *listing, struct text comment)
{
    if (scan_skip(&comment, "Emitting "))
        read_platform(listing, comment);
    else if (text_equals(comment, "ReadyToRun compilation") ||
             text_equals(comment, "NativeAOT compilation"))
        listing->ahead_of_time = true;
    else if (text_equals(comment, "optimized code"))
        listing->minopts = false;
    else if (text_equals(comment, "MinOpts code") || text_equals(comment, "debuggable code") ||
             text_equals(comment, "unoptimized code") ||
             text_equals(comment, "compiler->opts.MinOpts() is true"))
        listing->minopts = true;
}

/* ";; size=8 bbWeight=1 PerfScore 1.50" */
static void read_group_score(struct body *body, struct text comment)
{
    const char *blank = comment.length ? memrchr(comment.data, ' ', comment.length) : NULL;
    struct text word = text_of("PerfScore");
    if (!blank || (size_t)(blank - comment.data) < word.length ||
        !scan_same(scan_range(blank - word.length, blank), word))
        return;
    struct text figure = scan_range(blank, scan_end(comment));
    fixed score;
    if (scan_figure(&figure, &score)) {
        body->group_scores = MIN(body->group_scores + score, FIXED_FIGURE_MAX);
        body->scored_groups++;
    }
}

/* "with Dynamic PGO: fgCalledCount is 996". The JIT divides by 1 where the count is 0. */
static void read_calls(struct body *body, struct text comment)
{
    if (!text_starts_with(comment, "with ") || !scan_past(&comment, "fgCalledCount is "))
        return;
    g_autofree char *count = g_strdelimit(g_strndup(comment.data, comment.length), ",", '.');
    if (fixed_parse(text_of(count), &body->calls) && body->calls <= 0)
        body->calls = FIXED_ONE;
}

/* A label is another method's if its "G_M57208" differs from the first label's, if it repeats the
 * first, or if its offset is lower than the one before. */
static void check_label(struct body *body, const struct listing_line *line)
{
    const char *group = memrchr(line->label.data, '_', line->label.length);
    size_t method_length = (size_t)(group - line->label.data);
    if (body->first_label.length == 0)
        body->first_label = line->label;
    else if (scan_same(line->label, body->first_label) ||
             body->first_label.length < method_length ||
             memcmp(line->label.data, body->first_label.data, method_length) != 0)
        body->mixed = true;

    struct text comment = line->comment;
    uint64_t offset;
    if (scan_skip(&comment, "offset=")) {
        scan_skip(&comment, "0x");
        if (scan_integer(&comment, 16, &offset)) {
            body->mixed |= offset < body->offset;
            body->offset = offset;
        }
    }
}

static void read_body_line(struct listing *listing, struct body *body,
                           const struct listing_line *line)
{
    if (line->kind == LINE_LABEL) {
        check_label(body, line);
    } else if (line->kind == LINE_COMMENT && body->first_label.length == 0) {
        read_opening_comment(listing, line->comment);
        read_calls(body, line->comment);
    } else if (line->kind == LINE_COMMENT) {
        read_group_score(body, line->comment);
    }
}

/* Also keeps the first lines, so that the normaliser and the estimator need not parse them again.
 */
static uint64_t count_instructions(struct listing *listing)
{
    size_t room = MIN(listing->text.length / LINE_TYPICAL_BYTES + 1, KEPT_LINES_MAX);
    struct listing_line *lines = listing->kept_lines = g_new(struct listing_line, room);
    struct listing_cursor cursor = {.rest = listing->text};
    uint64_t count = 0;
    size_t kept = 0;
    while (kept < room && cursor.previous != LINE_FOOTER &&
           listing_next_line(&cursor, &lines[kept]))
        count += listing_line_is_code(&lines[kept++]);
    listing->start = cursor;
    listing->start.kept = lines;
    listing->start.kept_count = kept;

    for (struct listing_line line;
         cursor.previous < LINE_FOOTER && listing_next_line(&cursor, &line);)
        count += listing_line_is_code(&line);
    return count;
}

/* If the method's score exceeds the sum of its groups' scores by more than their rounding, it
 * includes 0.1 for each byte. The excess can be less than that, since cold code counted 0.01. */
static enum perfscore_form find_perfscore_form(const struct metrics *printed,
                                               const struct body *body)
{
    const struct figure *score = metrics_find(printed, METRIC_PERFSCORE);
    const struct figure *allocated = metrics_find(printed, METRIC_ALLOCATED_BYTES);
    if (!score)
        return PERFSCORE_UNKNOWN;
    if (!metrics_find(printed, METRIC_INSTRUCTIONS))
        return PERFSCORE_WITH_SIZE; /* a footer of .NET 5 or earlier */
    fixed term = (allocated ? allocated : metrics_find(printed, METRIC_BYTES))->value / 10;
    fixed slack = (body->scored_groups + 1) * (FIXED_ONE / 200) + score->value / 1000000000;
    fixed excess = score->value - body->group_scores;
    if (body->scored_groups == 0 || term <= 2 * slack || excess < -slack || excess > term + slack)
        return PERFSCORE_UNKNOWN;
    return excess > slack ? PERFSCORE_WITH_SIZE : PERFSCORE_PLAIN;
}

/* False if it is not this method's footer. */
static bool read_footer(struct listing *listing, struct text footer, struct text method)
{
    struct text figures = text_after(footer, strlen(LISTING_FOOTER));
    struct text name = figures;
    if (scan_past(&name, " for method ")) {
        figures.length = (size_t)(name.data - figures.data) - strlen(" for method ");
        split_tier(&name);
        if (!scan_same(name, method))
            return false;
    }
    return listing_figures_read_footer(&listing->metrics, figures);
}

/* A footer at the very end of the text may have lost the rest of its figures, or a digit of its
 * size. */
static bool footer_is_cut(const struct listing *listing, const struct body *body,
                          struct text footer)
{
    const struct figure *bytes = metrics_find(&listing->metrics, METRIC_BYTES);
    if (!bytes)
        return true;
    if (scan_find(footer, " for method "))
        return false;
    uint64_t least = body->instructions * (listing->arch == ARCH_ARM64 ? 4 : 1);
    return scan_find(footer, ",") || bytes->value < MAX(least, body->offset) * FIXED_ONE;
}

/* Another thread prints its line of JitDisasmSummary wherever this one has paused. */
static bool summary_splits_a_line(struct text text)
{
    if (!scan_find_rare(text, strchr(LISTING_SUMMARY, 'J')))
        return false;
    const char *mark = text.data;
    for (; (mark = listing_find_mark(text, mark, LISTING_SUMMARY)); mark++) {
        const char *line_break = memrchr(text.data, '\n', (size_t)(mark - text.data));
        if (!line_break ||
            !listing_line_is_summary(scan_first_line(scan_range(line_break + 1, scan_end(text)))))
            return true;
    }
    return false;
}

/* Other output inside the header garbles the name, and pushes its end to the next line. */
static bool header_is_split(struct text text)
{
    struct listing_cursor cursor = {.rest = text};
    struct listing_line header;
    struct listing_line next;
    return listing_next_line(&cursor, &header) && listing_next_line(&cursor, &next) &&
           next.kind == LINE_UNKNOWN && scan_find(next.whole, ")");
}

static enum listing_state read_lines(struct listing *listing, struct text method)
{
    struct listing_cursor cursor = {.rest = listing->text};
    struct listing_line line;
    struct body body = {0};
    while (listing_next_remark(&cursor, &line) && line.kind != LINE_FOOTER)
        read_body_line(listing, &body, &line);
    if (cursor.previous != LINE_FOOTER)
        return body.mixed || listing_has_mark(listing->text, LISTING_FOOTER) ? LISTING_TORN
                                                                             : LISTING_CUT;
    if (body.mixed || listing_has_mark(cursor.rest, LISTING_FOOTER) ||
        header_is_split(listing->text) ||
        summary_splits_a_line(scan_range(listing->text.data, line.whole.data)))
        return LISTING_TORN;
    bool is_own_footer = read_footer(listing, line.whole, method);
    if (!metrics_find(&listing->metrics, METRIC_INSTRUCTIONS))
        body.instructions = count_instructions(listing);
    if (scan_end(line.whole) == scan_end(listing->text) &&
        footer_is_cut(listing, &body, line.whole))
        return LISTING_CUT;
    if (!is_own_footer)
        return LISTING_TORN;

    if (body.calls)
        listing_figures_scale_weights(&listing->metrics, body.calls);
    listing->perfscore_form = find_perfscore_form(&listing->metrics, &body);
    if (body.instructions)
        metrics_set(&listing->metrics, METRIC_INSTRUCTIONS,
                    fixed_from_int((int64_t)body.instructions), false);
    listing_figures_read_trailer(&listing->metrics, cursor.rest, method);
    return LISTING_WHOLE;
}

bool listing_parse(struct listing *listing, struct text text)
{
    *listing = (struct listing){0};
    const char *header = listing_find_last_mark(text, LISTING_HEADER);
    if (!header)
        return false;
    listing->text = scan_range(header, scan_end(text));
    struct text method;
    struct text tier;
    listing_read_name(listing->text, &method, &tier);
    listing->method = g_utf8_make_valid(method.data, (gssize)method.length);
    if (tier.length) {
        listing->tier = g_utf8_make_valid(tier.data, (gssize)tier.length);
        listing->minopts = tier_is_minopts(listing->tier);
    }
    listing_figures_read_preamble(&listing->metrics, scan_range(text.data, header), method);
    listing->state = read_lines(listing, method);
    if (listing->state != LISTING_WHOLE)
        metrics_fini(&listing->metrics);
    return true;
}

void listing_parse_excerpt(struct listing *listing, struct text text)
{
    if (listing_parse(listing, text))
        return;
    listing->text = text;
    listing->state = LISTING_CUT;
    listing->arch = scan_find(text, "movk ") ? ARCH_ARM64 : ARCH_UNKNOWN;
    struct listing_cursor cursor = {.rest = text};
    struct listing_line line;
    while (listing_next_remark(&cursor, &line) && line.kind == LINE_COMMENT)
        read_opening_comment(listing, line.comment);
}

void listing_fini(struct listing *listing)
{
    g_free(listing->method);
    g_free(listing->tier);
    g_free(listing->kept_lines);
    metrics_fini(&listing->metrics);
    *listing = (struct listing){0};
}

const char *listing_describe_damage(enum listing_state state)
{
    return state == LISTING_CUT ? "cut off before its footer" : "interleaved with other output";
}

void perfscore_set_apart(struct metrics *metrics)
{
    for (unsigned i = 0; i < metrics->count; i++)
        if (strcmp(metrics->figures[i].metric, METRIC_PERFSCORE) == 0)
            metrics->figures[i].metric = g_intern_string(METRIC_PERFSCORE_WITH_SIZE);
}
