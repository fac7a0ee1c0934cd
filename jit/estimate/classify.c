#include "jit/estimate/classify.h"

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

uint16_t mnemonic_cost(const char *mnemonic, const struct cost_class *classes)
{
    while (!mnemonic_is_among(mnemonic, classes->mnemonics))
        classes++;
    return classes->cost;
}
