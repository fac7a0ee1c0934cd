#include "jit/normal/registers.h"

#include <glib.h>

#include "base/scan.h"

enum {
    NAME_MAX_LENGTH = 4,
    NUMBERED_COUNT = 32,
    ARM64_IP0 = 16,
    ARM64_FP = 29,
    ARM64_LR = 30,
};

/* "r8", "r8d", "x19", "w19", "xip0" */
static int numbered_register(struct text name)
{
    if (name.data[0] != 'r' && name.data[0] != 'x' && name.data[0] != 'w')
        return REGISTER_NONE;
    name = text_after(name, 1);
    int first = scan_skip(&name, "ip") ? ARM64_IP0 : 0;
    uint64_t number;
    if (!scan_integer(&name, 10, &number) || number >= NUMBERED_COUNT || name.length > 1 ||
        (name.length && name.data[0] != 'd' && name.data[0] != 'w' && name.data[0] != 'b'))
        return REGISTER_NONE;
    return first + (int)number;
}

int register_number(struct text name)
{
    static const char *const words[] = {"ax", "cx", "dx", "bx", "sp", "bp", "si", "di"};
    static const char *const bytes[] = {"al", "cl", "dl", "bl", "spl", "bpl", "sil", "dil"};
    if (name.length < 2 || name.length > NAME_MAX_LENGTH)
        return REGISTER_NONE;
    int number = numbered_register(name);
    if (number != REGISTER_NONE)
        return number;
    bool is_wide = name.length == 3 && (name.data[0] == 'r' || name.data[0] == 'e');
    struct text word = text_after(name, is_wide);
    for (int i = 0; word.length == 2 && i < (int)G_N_ELEMENTS(words); i++)
        if (memcmp(word.data, words[i], 2) == 0)
            return text_equals(name, "sp") ? REGISTER_NONE : i;
    for (int i = 0; i < (int)G_N_ELEMENTS(bytes); i++)
        if (text_equals(name, bytes[i]))
            return i;
    if (text_equals(name, "fp"))
        return ARM64_FP;
    return text_equals(name, "lr") ? ARM64_LR : REGISTER_NONE;
}
