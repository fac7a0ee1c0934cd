#include "jit/engines/crossgen2/symbols.h"

#include "base/scan.h"

#define MAX_NESTING 64
#define PRIVATE_PREFIX "System.Private."

/* The types of the core library whose symbols do not start with the assembly's name. */
static const char *const short_names[][2] = {
    {"System.__Canon", "System___Canon"},
    {"System.Boolean", "Bool"},
    {"System.Char", "Char"},
    {"System.SByte", "Int8"},
    {"System.Byte", "UInt8"},
    {"System.Int16", "Int16"},
    {"System.UInt16", "UInt16"},
    {"System.Int32", "Int32"},
    {"System.UInt32", "UInt32"},
    {"System.Int64", "Int64"},
    {"System.UInt64", "UInt64"},
    {"System.IntPtr", "IntPtr"},
    {"System.UIntPtr", "UIntPtr"},
    {"System.Single", "Single"},
    {"System.Double", "Double"},
    {"System.Object", "Object"},
    {"System.String", "String"},
};

/* Moves *rest up to the first of the characters in `stops`, and returns what it passed. */
static struct text take_until(struct text *rest, const char *stops)
{
    size_t length = 0;
    while (length < rest->length && !strchr(stops, rest->data[length]))
        length++;
    struct text taken = {rest->data, length};
    *rest = text_after(*rest, length);
    return taken;
}

/* A symbol has '_' for each character that is not a letter or a digit. Names in other scripts
 * therefore nearly always clash, and give false. */
static bool append_name(GString *symbol, struct text name)
{
    if (name.length > 0 && scan_is_digit(name.data[0]))
        g_string_append_c(symbol, '_');
    for (size_t i = 0; i < name.length; i++) {
        if (name.data[i] & 0x80)
            return false;
        g_string_append_c(symbol, g_ascii_isalnum(name.data[i]) ? name.data[i] : '_');
    }
    return name.length > 0;
}

static bool append_plain_type(GString *symbol, struct text name, struct text assembly)
{
    if (assembly.length == 0)
        assembly = text_of(PRIVATE_PREFIX "CoreLib");
    bool is_core = text_equals(assembly, PRIVATE_PREFIX "CoreLib");
    for (unsigned i = 0; is_core && i < G_N_ELEMENTS(short_names); i++) {
        if (text_equals(name, short_names[i][0])) {
            g_string_append(symbol, short_names[i][1]);
            return true;
        }
    }
    if (scan_skip(&assembly, PRIVATE_PREFIX))
        g_string_append(symbol, "S_P_");
    if (!append_name(symbol, assembly))
        return false;
    g_string_append_c(symbol, '_');
    return append_name(symbol, name);
}

/* Takes "Name[[Argument],[Argument]],Assembly", in which only the name is always there. */
static bool append_type(GString *symbol, struct text *rest, unsigned depth)
{
    struct text name = take_until(rest, "[],\"");
    g_autoptr(GString) arguments = NULL;
    if (scan_skip(rest, "[[")) {
        arguments = g_string_new("<");
        for (bool more = true; more;) {
            if (depth == MAX_NESTING || !append_type(arguments, rest, depth + 1))
                return false;
            more = scan_skip(rest, "],[");
            g_string_append(arguments, more ? "__" : ">");
        }
        if (!scan_skip(rest, "]]"))
            return false;
    }
    struct text assembly = scan_skip(rest, ",") ? take_until(rest, "]\"") : text_of("");
    if (!append_plain_type(symbol, name, assembly))
        return false;
    if (arguments)
        g_string_append(symbol, arguments->str);
    return true;
}

static bool append_method(GString *symbol, struct text rest)
{
    uint64_t index;
    if (!scan_past(&rest, "--singlemethodtypename \"") || !append_type(symbol, &rest, 0) ||
        !scan_skip(&rest, "\" --singlemethodname \""))
        return false;
    g_string_append(symbol, "__");
    if (!append_name(symbol, take_until(&rest, "\"")) ||
        !scan_skip(&rest, "\" --singlemethodindex ") || !scan_integer(&rest, 10, &index))
        return false;
    /* Overloads 1, 2 and 3 are Get, Get_0 and Get_1. */
    if (index > 1)
        g_string_append_printf(symbol, "_%" G_GUINT64_FORMAT, index - 2);

    unsigned arguments = 0;
    while (scan_skip(&rest, " --singlemethodgenericarg \"")) {
        g_string_append(symbol, arguments++ ? "__" : "<");
        if (!append_type(symbol, &rest, 0) || !scan_skip(&rest, "\""))
            return false;
    }
    if (arguments > 0)
        g_string_append_c(symbol, '>');
    return true;
}

char *symbols_guess(struct text repro)
{
    GString *symbol = g_string_sized_new(repro.length);
    bool is_known = append_method(symbol, repro);
    return g_string_free(symbol, !is_known);
}
