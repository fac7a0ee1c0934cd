#include "jit/model/instruction_set.h"

#include "base/names.h"

#define CURRENT "current"

static const struct {
    const char *name;
    enum arch arch;
    bool is_current; /* nearly every server and laptop in use has it */
} levels[] = {
    {"x86-64-v2", ARCH_X64, false},   {"x86-64-v3", ARCH_X64, true},
    {"x86-64-v4", ARCH_X64, false},   {"armv8-a", ARCH_ARM64, false},
    {"armv8.1-a", ARCH_ARM64, false}, {"armv8.2-a", ARCH_ARM64, true},
    {"armv8.3-a", ARCH_ARM64, false}, {"armv8.4-a", ARCH_ARM64, false},
    {"armv8.5-a", ARCH_ARM64, false}, {"armv8.6-a", ARCH_ARM64, false},
};

bool instruction_sets_check(GStrv named, GError **error)
{
    const char *choices[G_N_ELEMENTS(levels) + 2] = {CURRENT};
    for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
        choices[i + 1] = levels[i].name;
    for (; named && *named; named++)
        if (names_choose("instruction set", *named, choices, error) < 0)
            return false;
    return true;
}

const char *instruction_set_for(GStrv named, const struct target *target)
{
    const char *chosen = NULL;
    for (; named && *named; named++)
        for (size_t i = 0; i < G_N_ELEMENTS(levels); i++)
            if (levels[i].arch == target->arch &&
                (g_str_equal(*named, levels[i].name) ||
                 (levels[i].is_current && g_str_equal(*named, CURRENT))))
                chosen = levels[i].name;
    return chosen;
}
