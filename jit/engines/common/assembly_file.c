#include "jit/engines/common/assembly_file.h"

#include "jit/model/binary.h"

/* Offsets in a PE file (ECMA-335, II.25). */
#define PE_POINTER 0x3c
#define PE_SECTION_COUNT 6
#define PE_OPTIONAL_SIZE 20
#define PE_OPTIONAL 24
#define PE_MAGIC_64 0x20b
#define PE_IMAGE_BASE_32 28
#define PE_DIRECTORIES_32 96
#define PE_DIRECTORIES_64 112
#define PE_CLI_DIRECTORY (14 * 8)
#define PE_SECTION_BYTES 40
#define PE_SECTION_ADDRESS 12
#define PE_SECTION_RAW_SIZE 16
#define PE_SECTION_RAW_START 20
#define CLI_METADATA 8
#define CLI_NATIVE_HEADER 64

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

const char *assembly_state_describe(enum assembly_state state)
{
    if (state == ASSEMBLY_DAMAGED)
        return "it is damaged or cut short";
    return state == ASSEMBLY_NATIVE ? "it is a native DLL, not a .NET assembly"
                                    : "it is not a .NET assembly";
}

struct text assembly_file_at(struct text file, uint64_t address)
{
    struct image image;
    bool is_sound = read_image(file, &image) == ASSEMBLY_SOUND;
    for (uint64_t i = 0; is_sound && i < image.section_count; i++) {
        uint64_t first = section_field(file, &image, i, PE_SECTION_ADDRESS);
        uint64_t start = section_field(file, &image, i, PE_SECTION_RAW_START);
        uint64_t size = section_field(file, &image, i, PE_SECTION_RAW_SIZE);
        if (address >= first && address - first < size && start + size <= file.length)
            return text_after((struct text){file.data + start, size}, address - first);
    }
    return text_of("");
}

struct text assembly_file_metadata(struct text file)
{
    struct image image;
    if (read_image(file, &image) != ASSEMBLY_SOUND)
        return text_of("");
    struct text header = assembly_file_at(file, image.cli_address);
    return assembly_file_at(file, binary_number_at(header, CLI_METADATA, 4));
}

struct text assembly_file_native_header(struct text file)
{
    struct image image;
    if (read_image(file, &image) != ASSEMBLY_SOUND)
        return text_of("");
    struct text header = assembly_file_at(file, image.cli_address);
    uint64_t address = binary_number_at(header, CLI_NATIVE_HEADER, 4);
    return address ? assembly_file_at(file, address) : text_of("");
}

uint64_t assembly_file_base_32(struct text file)
{
    uint64_t optional = binary_number_at(file, PE_POINTER, 4) + PE_OPTIONAL;
    return binary_number_at(file, optional + PE_IMAGE_BASE_32, 4);
}
