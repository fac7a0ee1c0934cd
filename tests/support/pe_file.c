#include "tests/support/pe_file.h"

#define HEADER 0x40
#define OPTIONAL_HEADER (HEADER + 24)
#define OPTIONAL_BYTES 240
#define SECTION_START 0x200
#define CLI_HEADER_BYTES 0x10
#define SECTION_ADDRESS (PE_FILE_CONTENT_ADDRESS - CLI_HEADER_BYTES)

void pe_file_add_number(GString *out, uint64_t value, unsigned bytes)
{
    for (unsigned i = 0; i < bytes; i++, value >>= 8)
        g_string_append_c(out, (char)value);
}

static void add_at(GString *file, size_t offset, uint64_t value, unsigned bytes)
{
    pe_file_add_number(file, 0, offset - file->len);
    pe_file_add_number(file, value, bytes);
}

GString *pe_file_new(struct text content)
{
    GString *file = g_string_new("MZ");
    add_at(file, 0x3c, HEADER, 4);
    g_string_append(file, "PE");
    add_at(file, HEADER + 6, 1, 2); /* the count of sections */
    add_at(file, HEADER + 20, OPTIONAL_BYTES, 2);
    add_at(file, OPTIONAL_HEADER, 0x20b, 2);                          /* 64 bits */
    add_at(file, OPTIONAL_HEADER + 112 + 14 * 8, SECTION_ADDRESS, 4); /* the CLI header */
    add_at(file, OPTIONAL_HEADER + OPTIONAL_BYTES + 12, SECTION_ADDRESS, 4);
    pe_file_add_number(file, CLI_HEADER_BYTES + content.length, 4);
    pe_file_add_number(file, SECTION_START, 4);
    add_at(file, SECTION_START + 8, PE_FILE_CONTENT_ADDRESS, 8); /* the metadata */
    return g_string_append_len(file, content.data, (gssize)content.length);
}
