#include "jit/engines/crossgen2/cell_names.h"

#include "base/digest.h"
#include "base/scan.h"
#include "jit/model/binary.h"
#include "jit/normal/handle_names.h"

#define CELL_MARK "SignaturePointer_"
#define LITERAL_SHOWN_UNITS 60
#define HASH_DIGITS 12

/* A name is made of these, in this order. Only the last is never empty. */
struct cell {
    struct text lead;    /* "Lookup", or "DelegateCtor" */
    struct text owner;   /* a delegate's type */
    struct text kind;    /* "MethodEntry", "IsInstanceOf" */
    struct text subject; /* the symbol of a method, type or field */
};

static struct text text_before(struct text text, const char *end)
{
    const char *found = text_find(text, end);
    return found ? scan_range(text.data, found) : text;
}

/* After the symbol come a token, and for a generic lookup the method that does it. */
static struct text subject_of(struct text rest)
{
    return text_before(text_before(text_before(rest, ";"), " ["), " (");
}

/* "IsInstanceOf): Lib_Circle" or "MethodEntry: Lib_A__Run; Lib:06000003" */
static bool read_kind_and_subject(struct text rest, struct cell *cell)
{
    cell->kind = text_before(text_before(rest, ": "), ")");
    if (!scan_past(&rest, ": "))
        return false;
    cell->subject = subject_of(rest);
    /* A generic lookup gives a method as "Type::Type__Method". */
    scan_past(&cell->subject, "::");
    return true;
}

static bool read_cell(struct text rest, struct cell *cell)
{
    if (scan_skip(&rest, "DelegateCtor(")) {
        cell->lead = text_of("DelegateCtor");
        cell->owner = text_before(rest, " ");
        return scan_past(&rest, CELL_MARK "MethodFixupSignature(") &&
               read_kind_and_subject(rest, cell);
    }
    if (scan_skip(&rest, "GenericLookupSignature(")) {
        cell->lead = text_of("Lookup");
        return scan_past(&rest, " / ") && read_kind_and_subject(rest, cell);
    }
    if (scan_skip(&rest, "MethodFixupSignature(") || scan_skip(&rest, "TypeFixupSignature(") ||
        scan_skip(&rest, "FieldFixupSignature("))
        return read_kind_and_subject(rest, cell);
    if (scan_skip(&rest, "ReadyToRunHelper_")) {
        cell->kind = text_of("Helper");
        cell->subject = rest;
        return true;
    }
    cell->kind = text_before(rest, "Signature: ");
    cell->subject = scan_past(&rest, "Signature: ") ? subject_of(rest) : text_of("");
    return text_equals(cell->kind, "NewObject") || text_equals(cell->kind, "NewArray");
}

/* Nothing in a name may look like a listing's header, footer or comment, which all start with ';',
 * or like a line of JitDisasmSummary. */
static void append_character(GString *name, unsigned code)
{
    bool follows_colon = g_str_has_suffix(name->str + (name->len > 2 ? name->len - 2 : 0), ": ");
    if (code < ' ' || code > '~' || code == ';' || code == '\\' || (code == 'J' && follows_colon))
        g_string_append_printf(name, "\\u%04X", code);
    else
        g_string_append_c(name, (char)code);
}

static void append_text(GString *name, struct text text)
{
    for (size_t i = 0; i < text.length; i++) {
        if (g_ascii_isalnum(text.data[i]) || text.data[i] == '_')
            g_string_append_c(name, text.data[i]);
        else
            append_character(name, (uint8_t)text.data[i]);
    }
}

static void append_cell(GString *name, const struct cell *cell, struct text subject)
{
    const struct text words[] = {cell->lead, cell->owner, cell->kind};
    for (unsigned i = 0; i < G_N_ELEMENTS(words); i++) {
        append_text(name, words[i]);
        if (words[i].length > 0)
            g_string_append_c(name, ' ');
    }
    append_text(name, subject);
}

/* `rest` is "Lib:70000001". Only the input's own literals are looked up. */
static char *name_literal(struct text rest, const struct assembly_tables *input)
{
    uint64_t token;
    struct text utf16;
    if (!input ||
        !scan_same(text_before(rest, ":"), assembly_tables_name(input, ASSEMBLY_NAME, 1)) ||
        !scan_past(&rest, ":") || !scan_integer(&rest, 16, &token) || token > UINT32_MAX ||
        !assembly_tables_literal(input, (uint32_t)token, &utf16))
        return NULL;
    GString *name = g_string_new("String \"");
    size_t units = utf16.length / 2;
    for (size_t i = 0; i < MIN(units, LITERAL_SHOWN_UNITS); i++)
        append_character(name, binary_number_at(utf16, 2 * i, 2));
    g_string_append_c(name, '"');
    if (units > LITERAL_SHOWN_UNITS)
        g_string_append_printf(name, "... %.*s", HASH_DIGITS, digest_of(utf16).hex);
    return g_string_free(name, FALSE);
}

char *cell_names_make(struct text description, const struct cell_sources *sources)
{
    struct cell cell = {0};
    if (!scan_past(&description, CELL_MARK))
        return NULL;
    if (scan_skip(&description, "StringImportSignature: "))
        return name_literal(description, sources->input);
    if (!read_cell(description, &cell) || cell.subject.length == 0)
        return NULL;
    GString *name = g_string_sized_new(description.length);
    append_cell(name, &cell, cell.subject);

    /* A symbol tells overloads apart by a number, which a new overload changes for the later ones.
     * The signature stays, but is known only for the methods in crossgen2's log. */
    g_autofree char *symbol = g_strndup(cell.subject.data, cell.subject.length);
    const struct text *signature =
        sources->signatures ? g_hash_table_lookup(sources->signatures, symbol) : NULL;
    if (signature) {
        g_string_append(name, HANDLE_ALSO);
        append_cell(name, &cell, *signature);
    }
    return g_string_free(name, FALSE);
}

char *cell_names_make_for_data(struct text data)
{
    /* crossgen2 pads it with zeroes. */
    while (data.length > 0 && data.data[data.length - 1] == 0)
        data.length--;
    return g_strdup_printf("Data %.*s", HASH_DIGITS, digest_of(data).hex);
}
