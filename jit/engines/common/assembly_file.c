#include "jit/engines/common/assembly_file.h"

#include "jit/model/binary.h"

/* Offsets in a PE file (ECMA-335, II.25). */
#define PE_POINTER 0x3c
#define PE_SECTION_COUNT 6
#define PE_OPTIONAL_SIZE 20
#define PE_OPTIONAL 24
#define PE_MAGIC_64 0x20b
#define PE_DIRECTORIES_32 96
#define PE_DIRECTORIES_64 112
#define PE_CLI_DIRECTORY (14 * 8)
#define PE_SECTION_BYTES 40
#define PE_SECTION_ADDRESS 12
#define PE_SECTION_RAW_SIZE 16
#define PE_SECTION_RAW_START 20
/* And in its metadata (II.24). */
#define CLI_METADATA 8
#define METADATA_SIGNATURE 0x424a5342
#define METADATA_VERSION_LENGTH 12
#define METADATA_VERSION 16
#define STREAM_NAME 8
#define STREAM_NAME_MAX_BYTES 32
#define TABLES_HEAP_SIZES 6
#define TABLES_PRESENT 8
#define TABLES_ROW_COUNTS 24
#define TABLE_COUNT 64
#define TABLE_MODULE 0x00
#define TABLE_METHOD_DEF 0x06
#define TABLE_ASSEMBLY_REF 0x23

/* The columns of each table up to AssemblyRef (II.22). A digit is a width; s, g and b index a heap;
 * a capital is one of coded_indexes; and # with two hex digits indexes that table. */
static const char *const table_columns[TABLE_ASSEMBLY_REF + 1] = {
    "2sggg",     "Ass",   "4ssB#04#06", "#04",       "2sb",    "#06",    "422sb#08", "#08",
    "22s",       "#02B",  "Csb",        "2Db",       "EFb",    "Gb",     "2Hb",      "24#02",
    "4#04",      "b",     "#02#14",     "#14",       "2sB",    "#02#17", "#17",      "2sb",
    "2#06I",     "#02JJ", "s",          "b",         "2Ks#1a", "4#04",   "44",       "4",
    "422224bss", "4",     "444",        "22224bssb",
};

/* II.24.2.6: the bits of the tag, and the tables that it chooses from. */
static const struct {
    unsigned tag_bits;
    const char *tables;
} coded_indexes[] = {
    {2, "#00#1a#23#01"},    /* A: ResolutionScope */
    {2, "#02#01#1b"},       /* B: TypeDefOrRef */
    {3, "#02#01#1a#06#1b"}, /* C: MemberRefParent */
    {2, "#04#08#17"},       /* D: HasConstant */
    {5, "#06#04#01#02#08#09#0a#00#0e#17#14#11#1a#1b#20#23#26#27#28#2a#2c#2b"}, /* E: attributes' */
    {3, "#06#0a"},    /* F: CustomAttributeType */
    {1, "#04#08"},    /* G: HasFieldMarshal */
    {2, "#02#06#20"}, /* H: HasDeclSecurity */
    {1, "#14#17"},    /* I: HasSemantics */
    {1, "#06#0a"},    /* J: MethodDefOrRef */
    {1, "#04#06"},    /* K: MemberForwarded */
};

struct metadata {
    uint64_t strings; /* offsets in the file */
    uint64_t first_row;
    unsigned wide_heaps; /* bits for the strings, the GUIDs and the blobs */
    uint64_t row_counts[TABLE_COUNT];
};

/* Where the headers of a PE file are. */
struct image {
    uint64_t sections;
    uint64_t section_count;
    uint64_t cli_address;
};

static enum assembly_state read_image(struct text file, struct image *image)
{
    *image = (struct image){0};
    if (!text_starts_with(file, "MZ"))
        return file.length < strlen("MZ") ? ASSEMBLY_DAMAGED : ASSEMBLY_FOREIGN;
    uint64_t header = binary_number_at(file, PE_POINTER, 4);
    uint64_t optional = header + PE_OPTIONAL;
    image->sections = optional + binary_number_at(file, header + PE_OPTIONAL_SIZE, 2);
    image->section_count = binary_number_at(file, header + PE_SECTION_COUNT, 2);
    if (image->sections + image->section_count * PE_SECTION_BYTES > file.length ||
        memcmp(file.data + header, "PE\0\0", 4) != 0)
        return ASSEMBLY_DAMAGED;

    bool is_64 = binary_number_at(file, optional, 2) == PE_MAGIC_64;
    uint64_t cli = optional + (is_64 ? PE_DIRECTORIES_64 : PE_DIRECTORIES_32) + PE_CLI_DIRECTORY;
    image->cli_address = cli < image->sections ? binary_number_at(file, cli, 4) : 0;
    return image->cli_address != 0 ? ASSEMBLY_SOUND : ASSEMBLY_NATIVE;
}

static uint64_t section_field(struct text file, const struct image *image, uint64_t section,
                              unsigned field)
{
    return binary_number_at(file, image->sections + section * PE_SECTION_BYTES + field, 4);
}

enum assembly_state assembly_file_state(struct text file)
{
    struct image image;
    enum assembly_state state = read_image(file, &image);
    if (state != ASSEMBLY_SOUND)
        return state;
    for (uint64_t i = 0; i < image.section_count; i++) {
        uint64_t end = section_field(file, &image, i, PE_SECTION_RAW_START) +
                       section_field(file, &image, i, PE_SECTION_RAW_SIZE);
        if (end > file.length)
            return ASSEMBLY_DAMAGED;
    }
    return ASSEMBLY_SOUND;
}

/* The end of the file if no section holds the address. */
static uint64_t offset_of_address(struct text file, const struct image *image, uint64_t address)
{
    for (uint64_t i = 0; i < image->section_count; i++) {
        uint64_t start = section_field(file, image, i, PE_SECTION_ADDRESS);
        if (address >= start &&
            address - start < section_field(file, image, i, PE_SECTION_RAW_SIZE))
            return section_field(file, image, i, PE_SECTION_RAW_START) + address - start;
    }
    return file.length;
}

const char *assembly_state_describe(enum assembly_state state)
{
    if (state == ASSEMBLY_DAMAGED)
        return "it is damaged or cut short";
    return state == ASSEMBLY_NATIVE ? "it is a native DLL, not a .NET assembly"
                                    : "it is not a .NET assembly";
}

/* The string at an offset; empty past the end of the file. */
static struct text string_at(struct text file, uint64_t offset, size_t max_bytes)
{
    struct text rest = text_after(file, MIN(offset, file.length));
    return (struct text){rest.data, strnlen(rest.data, MIN(rest.length, max_bytes))};
}

static void read_row_counts(struct text file, uint64_t tables, struct metadata *metadata)
{
    uint64_t present = binary_number_at(file, tables + TABLES_PRESENT, 8);
    metadata->wide_heaps = binary_number_at(file, tables + TABLES_HEAP_SIZES, 1);
    metadata->first_row = tables + TABLES_ROW_COUNTS;
    for (unsigned table = 0; table < TABLE_COUNT; table++) {
        if (!(present >> table & 1))
            continue;
        metadata->row_counts[table] = binary_number_at(file, metadata->first_row, 4);
        metadata->first_row += 4;
    }
}

static bool read_metadata(struct text file, struct metadata *metadata)
{
    *metadata = (struct metadata){0};
    struct image image;
    if (read_image(file, &image) != ASSEMBLY_SOUND)
        return false;
    uint64_t cli = offset_of_address(file, &image, image.cli_address);
    uint64_t root = offset_of_address(file, &image, binary_number_at(file, cli + CLI_METADATA, 4));
    if (binary_number_at(file, root, 4) != METADATA_SIGNATURE)
        return false;
    /* After the version come the flags, the count of streams, and a header for each. */
    uint64_t stream =
        root + METADATA_VERSION + binary_number_at(file, root + METADATA_VERSION_LENGTH, 4) + 4;
    for (unsigned left = binary_number_at(file, stream - 2, 2); left > 0; left--) {
        uint64_t start = root + binary_number_at(file, stream, 4);
        struct text name = string_at(file, stream + STREAM_NAME, STREAM_NAME_MAX_BYTES);
        if (text_equals(name, "#~"))
            read_row_counts(file, start, metadata);
        else if (text_equals(name, "#Strings"))
            metadata->strings = start;
        stream += STREAM_NAME + (name.length + 4) / 4 * 4;
    }
    return metadata->row_counts[TABLE_MODULE] > 0;
}

bool assembly_file_is_facade(struct text file)
{
    struct metadata metadata;
    return read_metadata(file, &metadata) && metadata.row_counts[TABLE_METHOD_DEF] == 0;
}

/* `table` points at a '#'. */
static bool needs_wide_index(const struct metadata *metadata, const char *table, unsigned tag_bits)
{
    int number = g_ascii_xdigit_value(table[1]) * 16 + g_ascii_xdigit_value(table[2]);
    return metadata->row_counts[number] >= 1U << (16 - tag_bits);
}

static bool is_wide(const struct metadata *metadata, const char *column)
{
    static const char heaps[] = "sgb";
    if (g_ascii_isdigit(*column))
        return *column == '4';
    if (*column == '#')
        return needs_wide_index(metadata, column, 0);
    if (g_ascii_islower(*column))
        return metadata->wide_heaps >> (strchr(heaps, *column) - heaps) & 1;
    for (const char *table = coded_indexes[*column - 'A'].tables; *table; table += strlen("#00"))
        if (needs_wide_index(metadata, table, coded_indexes[*column - 'A'].tag_bits))
            return true;
    return false;
}

static unsigned width_of(const struct metadata *metadata, const char *columns)
{
    unsigned bytes = 0;
    for (; *columns; columns += *columns == '#' ? strlen("#00") : 1)
        bytes += is_wide(metadata, columns) ? 4 : 2;
    return bytes;
}

GStrv assembly_file_references(struct text file)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    struct metadata metadata;
    if (!read_metadata(file, &metadata))
        return g_strv_builder_end(names);
    uint64_t row = metadata.first_row;
    for (unsigned table = 0; table < TABLE_ASSEMBLY_REF; table++)
        row += metadata.row_counts[table] * width_of(&metadata, table_columns[table]);
    for (uint64_t i = 0; i < metadata.row_counts[TABLE_ASSEMBLY_REF] && row < file.length; i++) {
        /* The name follows the version, the flags and the public key. */
        uint64_t index =
            binary_number_at(file, row + width_of(&metadata, "22224b"), width_of(&metadata, "s"));
        struct text name = string_at(file, metadata.strings + index, NAME_MAX);
        g_autofree char *copy = g_strndup(name.data, name.length);
        g_strv_builder_add(names, copy);
        row += width_of(&metadata, table_columns[TABLE_ASSEMBLY_REF]);
    }
    return g_strv_builder_end(names);
}
