/* Exact decimal numbers in millionths, so that sums do not depend on their order. */
#pragma once

#include <stdint.h>

#include "base/text.h"

__extension__ typedef __int128 fixed;

#define FIXED_ONE ((fixed)1000000)
#define FIXED_MAX ((fixed)(((fixed)1 << 126) - 1 + ((fixed)1 << 126)))
/* The largest single figure, 1e24. A hundred million such figures add up without overflow. */
#define FIXED_FIGURE_MAX ((fixed)1000000000000 * 1000000000000 * FIXED_ONE)

/* Returned by value, so that fixed_format(x).text can stand in an argument list. */
struct fixed_text {
    char text[48];
};

static inline fixed fixed_from_int(int64_t value)
{
    return value * FIXED_ONE;
}

/* Rounds to the nearest millionth and clamps to FIXED_FIGURE_MAX. NaN gives 0. */
fixed fixed_from_double(double value);
double fixed_to_double(fixed value);

/* Reads all of "[-]digits[.digits][e[+-]digits]" exactly, whatever the locale, rounding at the
 * seventh decimal. False for anything else, or a number too large to hold. */
bool fixed_parse(struct text text, fixed *value);

/* With exactly `decimals` (0 to 6) decimals, rounded half away from zero. */
struct fixed_text fixed_format(fixed value, int decimals);
/* The shortest text that fixed_parse() reads back as `value`. */
struct fixed_text fixed_format_exact(fixed value);
