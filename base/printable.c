#include "base/printable.h"

static bool acts_on_display(gunichar character)
{
    bool separates_or_reorders = (character >= 0x2028 && character <= 0x202E) ||
                                 (character >= 0x2066 && character <= 0x2069);
    return character != '\t' && (g_unichar_iscntrl(character) || separates_or_reorders);
}

void printable_append(GString *out, struct text text)
{
    for (int count = 0; text.length > 0; count++) {
        if (count == PRINTABLE_MAX_CHARACTERS) {
            g_string_append(out, "...");
            return;
        }
        gunichar character = g_utf8_get_char_validated(text.data, (gssize)text.length);
        bool valid = g_unichar_validate(character);
        size_t length = valid ? (size_t)(g_utf8_next_char(text.data) - text.data) : 1;
        if (valid && !acts_on_display(character))
            g_string_append_len(out, text.data, (gssize)length);
        else if (length == 1)
            g_string_append_printf(out, "\\x%02X", (unsigned char)text.data[0]);
        else
            g_string_append_printf(out, "\\u%04X", character);
        text = text_after(text, length);
    }
}

char *printable(const char *text)
{
    GString *out = g_string_new("");
    printable_append(out, text_of(text));
    return g_string_free(out, false);
}
