#include "jit/pattern/family.h"

#include "jit/pattern/pattern.h"
#include "jit/pattern/shapes.h"

#define ENDINGS "returns and jumps"
#define CALLS "calls"
#define HELPER_CALLS "calls to "
#define LOADS "loads from memory"
#define OFFSETS "additions of an offset"
#define ADDRESSES "constant addresses"
#define STACK "stack loads and stores"

/* What a step is about. An unnamed topic is empty. */
struct topic {
    enum role role;
    char noun[SHAPE_MAX_BYTES + 32];
};

/* The first that matches a step applies. A step's role cannot always be told from its text, so
 * these roles only put the topics in order. */
static const struct {
    const char *glob;
    enum role role;
    const char *noun;
} topics[] = {
    {"<epilog>", ROLE_EXIT, ENDINGS},
    {"<tail call>", ROLE_EXIT, ENDINGS},
    {"<switch>", ROLE_EXIT, "jump tables"},
    {"call *", ROLE_CALL, CALLS},
    {"jcc *", ROLE_BRANCH, "conditional branches"},
    {"jmp *", ROLE_JUMP, ENDINGS},
    {"<select> *", ROLE_SELECT, "conditional moves"},
    {"ccmp *", ROLE_SELECT, "conditional compares"},
    {"<store> *", ROLE_STORE, "stores to memory"},
    {"<load> [mem]", ROLE_LOAD, LOADS},
    {"<load> [addr]", ROLE_STATIC_LOAD, "loads from a fixed address"},
    {"lea reg, [*", ROLE_COMPUTE, OFFSETS},
    {"add reg, *imm", ROLE_COMPUTE, OFFSETS},
    {"*[stack]*", ROLE_STACK, STACK},
    {"*[*", ROLE_LOAD, "memory accesses"},
    {"cmp *", ROLE_COMPUTE, "comparisons"},
    {"test *", ROLE_COMPUTE, "comparisons"},
    {"tst *", ROLE_COMPUTE, "comparisons"},
    {"mov reg, addr", ROLE_COMPUTE, ADDRESSES},
    {"<extend> *", ROLE_EXTEND, "sign or zero extensions"},
    {"mov* *reg, imm*", ROLE_CONSTANT, "constants put in registers"},
    {"mov reg, reg", ROLE_COPY, "register copies"},
    {"*mov* vreg, vreg", ROLE_COPY, "register copies"},
};

static struct topic topic_of(const char *step)
{
    struct topic topic = {.role = ROLE_COMPUTE};
    if (g_str_has_prefix(step, "call CORINFO_HELP_")) {
        topic.role = ROLE_CALL;
        g_snprintf(topic.noun, sizeof topic.noun, HELPER_CALLS "%s", step + strlen("call "));
        return topic;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(topics); i++)
        if (g_pattern_match_simple(topics[i].glob, step)) {
            topic.role = topics[i].role;
            g_strlcpy(topic.noun, topics[i].noun, sizeof topic.noun);
            return topic;
        }
    g_snprintf(topic.noun, sizeof topic.noun, "%.*s instructions", (int)strcspn(step, " "), step);
    return topic;
}

/* For a pattern that adds and removes nothing. */
static char *words_of_remark(const char *remark)
{
    if (g_str_has_suffix(remark, "another callee"))
        return g_strdup("calls go to another callee");
    if (g_str_has_suffix(remark, "another condition"))
        return g_strdup("branches and selects test another condition");
    if (g_str_has_suffix(remark, "another constant or width"))
        return g_strdup("instructions take another constant or width");
    if (g_str_has_suffix(remark, "placed elsewhere"))
        return g_strdup("the same instructions in another order");
    return g_strdup(remark);
}

/* Whether the lesser topic is what took the lead's place, and not a mere side effect. */
static bool is_counterpart(const struct topic *lead, const struct topic *other)
{
    if (!other->noun[0])
        return false;
    return other->role == lead->role || (lead->role == ROLE_BRANCH && other->role == ROLE_SELECT);
}

static char *words_of_edit(const struct topic *removed, const struct topic *added)
{
    bool adds = !removed->noun[0] || (added->noun[0] && added->role > removed->role);
    const struct topic *lead = adds ? added : removed;
    if (!is_counterpart(lead, adds ? removed : added))
        return g_strdup_printf("%s %s", adds ? "more" : "fewer", lead->noun);
    if (g_str_equal(removed->noun, added->noun))
        return g_strdup_printf("%s take another form", lead->noun);
    return g_strdup_printf("%s become %s%s", removed->noun,
                           g_str_equal(added->noun, CALLS) ? "other " : "", added->noun);
}

char *family_words(const char *pattern)
{
    if (g_str_has_suffix(pattern, "~ only the frame or padding changes"))
        return g_strdup("only the frame or padding changes");
    if (g_str_has_prefix(pattern, "~ "))
        return words_of_remark(pattern + strlen("~ "));

    /* The most significant topic of each side. What follows a remark is not part of the edit. */
    struct topic leads[SIDE_COUNT] = {0};
    g_auto(GStrv) steps = g_strsplit(pattern, PATTERN_SEPARATOR, -1);
    for (GStrv step = steps;
         *step && (g_str_has_prefix(*step, "- ") || g_str_has_prefix(*step, "+ ")); step++) {
        struct topic topic = topic_of(*step + strlen("+ "));
        struct topic *lead = &leads[**step == '-' ? SIDE_BASE : SIDE_DIFF];
        if (topic.role >= lead->role)
            *lead = topic;
    }
    if (!leads[SIDE_BASE].noun[0] && !leads[SIDE_DIFF].noun[0])
        return g_strdup(pattern);
    return words_of_edit(&leads[SIDE_BASE], &leads[SIDE_DIFF]);
}

const char *family_usual_cause(const char *words)
{
    static const char *const causes[][2] = {
        {"more " ENDINGS, "a shared tail is duplicated"},
        {"fewer " ENDINGS, "equal tails are merged"},
        {"more " CALLS, "code is duplicated or no longer inlined"},
        {"fewer " CALLS, "code is inlined, merged or removed"},
        {"more " HELPER_CALLS "CORINFO_HELP_RNGCHKFAIL", "a bounds check stays"},
        {"fewer " HELPER_CALLS "CORINFO_HELP_RNGCHKFAIL", "bounds checks are removed"},
        {"more " LOADS, "a value is read again or a null check stays"},
        {"fewer " LOADS, "a value is reused or a null check is removed"},
        {"fewer " OFFSETS, "the offset moves into a load or store"},
        {"more " ADDRESSES, "an address is formed again, not kept in a register"},
        {"more " STACK, "locals are spilled"},
        {"fewer " STACK, "locals stay in registers"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(causes); i++)
        if (g_str_equal(causes[i][0], words))
            return causes[i][1];
    return NULL;
}
