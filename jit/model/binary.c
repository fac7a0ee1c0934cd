#include "jit/model/binary.h"

#include <elf.h>

#define STRING_MAX_BYTES 200
#define COMMIT_DIGITS 12

uint64_t binary_number_at(struct text file, uint64_t offset, unsigned bytes)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < bytes && offset + bytes <= file.length; i++)
        value |= (uint64_t)(unsigned char)file.data[offset + i] << (8 * i);
    return value;
}

const struct target *binary_host(struct text file, GError **error)
{
    if (text_starts_with(file, ELFMAG)) {
        uint64_t machine = binary_number_at(file, offsetof(Elf64_Ehdr, e_machine), 2);
        if (machine == EM_X86_64 || machine == EM_AARCH64)
            return target_find(machine == EM_X86_64 ? "linux-x64" : "linux-arm64", error);
        error_input(error, "it is built to run on neither x64 nor arm64");
    } else if (text_starts_with(file, "MZ")) {
        error_input(error, "it is built to run on Windows, and jitfarm runs on Linux; use a Linux "
                           "build, whose cross JITs (libclrjit_win_*.so) compile for Windows");
    } else if (text_starts_with(file, "\xcf\xfa\xed\xfe")) {
        error_input(error, "it is built to run on macOS, and jitfarm runs on Linux");
    } else {
        error_input(error, "it is not a Linux program or library");
    }
    return NULL;
}

bool binary_is_jit(struct text file)
{
    return text_find(file, "getJit") && text_find(file, "jitStartup");
}

/* The word that follows `marker`, or NULL. */
static char *word_after(struct text file, const char *marker)
{
    const char *found = text_find(file, marker);
    if (!found)
        return NULL;
    struct text rest = text_after(file, (size_t)(found - file.data) + strlen(marker));
    size_t length = 0;
    while (length < MIN(rest.length, STRING_MAX_BYTES) && g_ascii_isgraph(rest.data[length]))
        length++;
    return length ? g_strndup(rest.data, length) : NULL;
}

char *binary_version(struct text file)
{
    g_autofree char *version = word_after(file, "@(#)Version ");
    g_autofree char *commit = word_after(file, " @Commit: ");
    if (!version || !commit)
        return g_steal_pointer(&version);
    return g_strdup_printf("%s, commit %.*s", version, COMMIT_DIGITS, commit);
}

char *binary_jit_target(struct text jit)
{
    const char *found = text_find(jit, "RyuJIT built by ");
    if (!found)
        return NULL;
    struct text rest = text_after(jit, (size_t)(found - jit.data));
    rest.length = strnlen(rest.data, rest.length);
    return word_after(rest, " targeting ");
}

bool binary_jit_fits(struct text jit, const struct target *target)
{
    g_autofree char *stated = binary_jit_target(jit);
    if (!stated)
        return true;
    const char *arch = target->arch == ARCH_ARM ? "arm32" : target->arch_name;
    const char *os = g_str_equal(target->os, "windows") ? "win" : "unix";
    g_autofree char *for_os = g_strconcat(os, "-", arch, NULL);
    g_autofree char *for_any_os = g_strconcat("universal-", arch, NULL);
    return g_str_equal(stated, for_os) || g_str_equal(stated, for_any_os);
}

static bool is_name_at(struct text file, size_t at, const char *name, unsigned width,
                       bool ignore_case)
{
    for (size_t i = 0;; i++) {
        uint64_t unit = binary_number_at(file, at + i * width, width);
        char found = (char)unit;
        if (unit > G_MAXINT8 ||
            (ignore_case ? g_ascii_tolower(found) != g_ascii_tolower(name[i]) : found != name[i]))
            return false;
        if (name[i] == '\0')
            break;
    }
    /* The linker may keep a name as the tail of a longer one. That is believed only of a name
     * that starts as options do, or "EnableHeadTailMerge" would pass. */
    uint64_t before = at >= width ? binary_number_at(file, at - width, width) : 0;
    return before > G_MAXINT8 || !g_ascii_isalnum((char)before) ||
           g_ascii_strncasecmp(name, "jit", 3) == 0;
}

bool binary_jit_has_option(struct text jit, const char *name, bool ignore_case)
{
    const char firsts[] = {g_ascii_toupper(name[0]), g_ascii_tolower(name[0])};
    const char *end = jit.data + jit.length;
    for (size_t i = 0; i < sizeof firsts; i++) {
        for (const char *at = jit.data; (at = memchr(at, firsts[i], (size_t)(end - at))); at++) {
            /* The names are UTF-16 before .NET 10. */
            size_t offset = (size_t)(at - jit.data);
            if (is_name_at(jit, offset, name, 1, ignore_case) ||
                is_name_at(jit, offset, name, 2, ignore_case))
                return true;
        }
    }
    return false;
}

bool binary_jit_is_wide(struct text jit)
{
    static const char name[] = "J\0i\0t\0S\0t\0d\0O\0u\0t\0F\0i\0l\0e";
    return memmem(jit.data, jit.length, name, sizeof name) != NULL;
}
