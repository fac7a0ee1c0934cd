#include "jit/estimate/classify.h"

#include <glib.h>
#include <string.h>

bool mnemonic_is_among(const char *mnemonic, const char *mnemonics)
{
    for (const char *word = mnemonics; *word;) {
        size_t same = 0;
        while (mnemonic[same] && word[same] == mnemonic[same])
            same++;
        bool word_ends = word[same] == ' ' || word[same] == '\0';
        if (word[same] == '*' || (word_ends && mnemonic[same] == '\0'))
            return true;
        word = strchrnul(word, ' ');
        word += *word == ' ';
    }
    return false;
}

const struct cost_class *mnemonic_class(const char *mnemonic, const struct cost_class *classes)
{
    while (!mnemonic_is_among(mnemonic, classes->mnemonics))
        classes++;
    return classes;
}

uint16_t timing_cost(int issue, int latency)
{
    return MAX(issue, latency - COST_CYCLE);
}

uint16_t shape_of_name(const char *mnemonic)
{
    return shape_with_number(0, g_str_hash(mnemonic));
}

uint16_t shape_with_number(uint16_t shape, int64_t number)
{
    return ((uint64_t)number * 65599 + shape + 1) * UINT64_C(0x9E3779B97F4A7C15) >> 48;
}
