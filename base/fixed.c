#include "base/fixed.h"

#include <glib.h>
#include <math.h>

#define DECIMALS 6
#define EXPONENT_MAX 400

fixed fixed_from_double(double value)
{
    if (isnan(value))
        return 0;
    if (fabs(value) >= fixed_to_double(FIXED_FIGURE_MAX))
        return value < 0 ? -FIXED_FIGURE_MAX : FIXED_FIGURE_MAX;
    double whole = trunc(value);
    return (fixed)whole * FIXED_ONE + llround((value - whole) * (double)FIXED_ONE);
}

double fixed_to_double(fixed value)
{
    return (double)value / (double)FIXED_ONE;
}

static const char *skip_digits(const char *at, const char *end)
{
    while (at < end && g_ascii_isdigit(*at))
        at++;
    return at;
}

static bool parse_exponent(const char *at, const char *end, long *exponent)
{
    *exponent = 0;
    if (at == end)
        return true;
    if (g_ascii_tolower(*at++) != 'e' || at == end)
        return false;
    bool negative = *at == '-';
    at += *at == '-' || *at == '+';
    if (at == end || skip_digits(at, end) != end)
        return false;
    for (; at < end; at++)
        *exponent = MIN(*exponent * 10 + (*at - '0'), EXPONENT_MAX);
    if (negative)
        *exponent = -*exponent;
    return true;
}

static bool append_digit(fixed *value, int digit)
{
    if (*value > FIXED_MAX / 10 - 1)
        return false;
    *value = *value * 10 + digit;
    return true;
}

bool fixed_parse(struct text text, fixed *value)
{
    if (text.length == 0)
        return false;
    const char *end = text.data + text.length;
    bool negative = text.data[0] == '-';
    const char *at = text.data + negative;
    const char *point = skip_digits(at, end);
    const char *last = point < end && *point == '.' ? skip_digits(point + 1, end) : point;
    long exponent;
    if (point == at || last == point + 1 || !parse_exponent(last, end, &exponent))
        return false;

    fixed result = 0;
    long wanted = (point - at) + exponent + DECIMALS;
    for (long i = 0; i <= wanted; i++) {
        at += at == point && at < last;
        int digit = at < last ? *at++ - '0' : 0;
        if (i == wanted)
            result += digit >= 5;
        else if (!append_digit(&result, digit))
            return false;
    }
    *value = negative ? -result : result;
    return true;
}

struct fixed_text fixed_format(fixed value, int decimals)
{
    int unit = 1;
    for (int i = decimals; i < DECIMALS; i++)
        unit *= 10;
    fixed rest = ((value < 0 ? -value : value) + unit / 2) / unit;
    bool negative = value < 0 && rest != 0;

    struct fixed_text out = {{0}};
    size_t length = 0;
    for (int place = 0; rest != 0 || place <= decimals; place++, rest /= 10) {
        if (place == decimals && decimals > 0)
            out.text[length++] = '.';
        out.text[length++] = (char)('0' + (int)(rest % 10));
    }
    if (negative)
        out.text[length] = '-';
    g_strreverse(out.text);
    return out;
}

struct fixed_text fixed_format_exact(fixed value)
{
    int decimals = DECIMALS;
    for (long fraction = (long)(value % FIXED_ONE); decimals && fraction % 10 == 0; fraction /= 10)
        decimals--;
    return fixed_format(value, decimals);
}
