#include "dashboards/format/format.h"

struct short_text short_text_printf(const char *format, ...)
{
    struct short_text words;
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(words.text, sizeof words.text, format, arguments);
    va_end(arguments);
    return words;
}

static struct short_text with_commas(const char *sign, fixed magnitude, int decimals)
{
    struct fixed_text plain = fixed_format(magnitude, decimals);
    struct short_text words = short_text_printf("%s", sign);
    char *end = words.text + strlen(sign);
    size_t whole_digits = strcspn(plain.text, ".");
    for (size_t i = 0; plain.text[i]; i++) {
        if (i > 0 && i < whole_digits && (whole_digits - i) % 3 == 0)
            *end++ = ',';
        *end++ = plain.text[i];
    }
    *end = '\0';
    return words;
}

struct short_text format_count(uint64_t count)
{
    return with_commas("", FIXED_ONE * count, 0);
}

struct short_text format_count_of(uint64_t count, const char *noun)
{
    return short_text_printf("%s %s%s", format_count(count).text, noun, count == 1 ? "" : "s");
}

struct short_text format_share(uint64_t part, uint64_t whole)
{
    if (whole == 0)
        return short_text_printf("%s (n/a)", format_count(part).text);
    return short_text_printf("%s (%s%%)", format_count(part).text,
                             fixed_format(100 * FIXED_ONE * part / whole, 2).text);
}

static int decimals_of(fixed value, const char *metric)
{
    bool is_score = strcmp(metric, METRIC_PERFSCORE) == 0 || g_str_has_suffix(metric, "_weight");
    return is_score || value % FIXED_ONE != 0 ? 2 : 0;
}

struct short_text format_amount(fixed value, const char *metric)
{
    return with_commas(value < 0 ? "-" : "", ABS(value), decimals_of(value, metric));
}

struct short_text format_delta(fixed delta, const char *metric)
{
    return with_commas(delta < 0 ? "-" : "+", ABS(delta), decimals_of(delta, metric));
}

struct short_text format_split(fixed fall, fixed rise, const char *metric)
{
    return short_text_printf("-%s/+%s", format_amount(-fall, metric).text,
                             format_amount(rise, metric).text);
}

static struct short_text percent_as(struct percent percent, const char *format)
{
    if (!percent.known)
        return short_text_printf("n/a");
    char digits[64];
    g_ascii_formatd(digits, sizeof digits, format, ABS(percent.value) + 0.0);
    const char *sign = percent.value > 0 ? "+" : percent.value < 0 ? "-" : "";
    return short_text_printf("%s%s%%", sign, digits);
}

struct short_text format_percent(struct percent percent)
{
    return percent_as(percent, "%.2f");
}

struct short_text format_fine_percent(struct percent percent)
{
    return percent_as(percent, "%.4f");
}

struct short_text format_change(fixed base, fixed diff)
{
    struct percent change = percent_of_change(base, diff);
    return change.known ? format_percent(change) : short_text_printf("new");
}

const char *estimate_mark(struct measure measure)
{
    return measure.estimated ? " (est.)" : "";
}

struct short_text format_measure(struct measure measure)
{
    static const char *const titles[][2] = {
        {METRIC_BYTES, "Size"},
        {METRIC_PERFSCORE, "PerfScore"},
        {METRIC_SPILLS, "Spills"},
        {METRIC_SPILL_WEIGHT, "Spill weight"},
        {METRIC_INSTRUCTIONS, "Instructions"},
    };
    const char *title = measure.metric;
    for (size_t i = 0; i < G_N_ELEMENTS(titles); i++)
        if (strcmp(titles[i][0], measure.metric) == 0)
            title = titles[i][1];
    return short_text_printf("%s%s", title, estimate_mark(measure));
}
