#include "jit/normal/spelling.h"

#include "base/scan.h"

enum type {
    TYPE_BOOL,
    TYPE_BYTE,
    TYPE_UBYTE,
    TYPE_USHORT,
    TYPE_INT,
    TYPE_UINT,
    TYPE_LONG,
    TYPE_ULONG,
    /* From here on, only .NET 10 and later print it. */
    TYPE_SBYTE,
    TYPE_CHAR,
    TYPE_NINT,
    TYPE_NUINT,
    TYPE_PTR,
    TYPE_COUNT,
};

/* Up to .NET 9 a signature has the JIT's own types, where "byte" is signed, "ubyte" is not, and
 * a pointer is an integer. .NET 9 also prints "ubyte" for "bool". */
static const struct {
    const char *name;
    enum type in_9[2]; /* for the type that .NET 10 calls so, with pointers of 64 bits and of 32 */
} types[TYPE_COUNT] = {
    [TYPE_BOOL] = {"bool", {TYPE_UBYTE, TYPE_UBYTE}},
    [TYPE_BYTE] = {"byte", {TYPE_UBYTE, TYPE_UBYTE}},
    [TYPE_UBYTE] = {"ubyte", {TYPE_UBYTE, TYPE_UBYTE}},
    [TYPE_USHORT] = {"ushort", {TYPE_USHORT, TYPE_USHORT}},
    [TYPE_INT] = {"int", {TYPE_INT, TYPE_INT}},
    [TYPE_UINT] = {"uint", {TYPE_UINT, TYPE_UINT}},
    [TYPE_LONG] = {"long", {TYPE_LONG, TYPE_LONG}},
    [TYPE_ULONG] = {"ulong", {TYPE_ULONG, TYPE_ULONG}},
    [TYPE_SBYTE] = {"sbyte", {TYPE_BYTE, TYPE_BYTE}},
    [TYPE_CHAR] = {"char", {TYPE_USHORT, TYPE_USHORT}},
    [TYPE_NINT] = {"nint", {TYPE_LONG, TYPE_INT}},
    [TYPE_NUINT] = {"nuint", {TYPE_ULONG, TYPE_UINT}},
    [TYPE_PTR] = {"ptr", {TYPE_ULONG, TYPE_UINT}},
};

/* TYPE_COUNT for any other word. */
static enum type find_type(struct text word)
{
    enum type type = 0;
    while (type < TYPE_COUNT &&
           !(types[type].name[0] == word.data[0] && text_equals(word, types[type].name)))
        type++;
    return type;
}

static const char *common_name(enum type type, bool pointers_are_32_bits)
{
    enum type in_9 = types[type].in_9[pointers_are_32_bits];
    return types[in_9 == TYPE_UBYTE ? TYPE_BYTE : in_9].name;
}

static enum type old_type_in_9(enum type type)
{
    return type == TYPE_BOOL ? TYPE_UBYTE : type;
}

static void mix(uint64_t *hash, enum type type)
{
    *hash = (*hash + type + 1) * UINT64_C(0x9E3779B97F4A7C15);
}

const char *spelling_add(struct spelling *spelling, struct spelling_clues *clues, struct text word,
                         bool pointers_are_32_bits)
{
    enum type type = find_type(word);
    if (type == TYPE_COUNT)
        return NULL;
    mix(&spelling->as_printed, type);
    mix(&spelling->if_old, old_type_in_9(type));
    mix(&spelling->if_new, types[type].in_9[pointers_are_32_bits]);
    clues->has_new_name |= type >= TYPE_SBYTE;
    clues->has_ubyte |= type == TYPE_UBYTE;
    clues->has_bool |= type == TYPE_BOOL;
    return common_name(type, pointers_are_32_bits);
}

/* Two listings with one "Emitting" line are both new, or both old. */
static bool is_new(const struct spelling_clues *clues, const struct spelling_clues *partner)
{
    return !clues->has_ubyte && (clues->new_platform || clues->has_new_name ||
                                 (partner->has_new_name && clues->platform == partner->platform));
}

bool spelling_agrees(const struct spelling *one, const struct spelling_clues *one_clues,
                     const struct spelling *other, const struct spelling_clues *other_clues)
{
    if (one->as_printed == other->as_printed)
        return true;
    bool one_is_new = is_new(one_clues, other_clues);
    bool other_is_new = is_new(other_clues, one_clues);
    if (one_is_new != other_is_new)
        return one_is_new ? one->if_new == other->if_old : one->if_old == other->if_new;
    bool one_may_be_9 = !one_is_new && !(one_clues->has_bool && other_clues->has_bool);
    return one_may_be_9 && one->if_old == other->if_old;
}

void spelling_write_common_name(GString *out, struct text name, enum spelling_gap gap,
                                bool pointers_are_32_bits)
{
    const char *end = scan_end(name);
    for (const char *at = name.data; at < end;) {
        const char *start = at++;
        while (g_ascii_isalnum(*start) && at < end && g_ascii_isalnum(*at))
            at++;
        struct text word = scan_range(start, at);
        bool may_be_type =
            gap != SPELLING_GAP_NONE && start > name.data &&
            spelling_is_type_position(start[-1], at < end && *at != '\n' ? *at : ',');
        enum type type = may_be_type ? find_type(word) : TYPE_COUNT;
        if (type != TYPE_COUNT)
            word = text_of(gap == SPELLING_GAP_ANY ? common_name(type, pointers_are_32_bits)
                                                   : types[old_type_in_9(type)].name);
        g_string_append_len(out, word.data, (gssize)word.length);
    }
}
