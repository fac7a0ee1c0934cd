#include "coordinator/planning/screens.h"

#include "base/files.h"
#include "coordinator/planning/locate.h"
#include "coordinator/planning/toolchains.h"
#include "jit/model/binary.h"

#define CHECKED_ONLY_OPTION "JitStressRegs"
#define COMMIT_MARK ", commit "

/* These change what a JIT prints, and not its code. */
static const char *const printing_options[] = {
    "JitGCDump",       "JitDebugDump",           "JitEHDump", "JitUnwindDump", "JitLsraStats",
    "JitDisasmWithGC", "JitDisasmWithDebugInfo", NULL};

/* A folder may have an engine of its own, but the screen runs under its side's. */
static bool locate_screen(struct planning planning, const struct plan_toolchain *side,
                          const char *name, struct plan_toolchain *found, GError **error)
{
    struct plan_request request = {0};
    request.sides[side->side] = (struct side_request){.name = name, .engine = side->program_path};
    planning.request = &request;
    found->side = side->side;
    found->toolchain.engine = side->toolchain.engine;
    found->toolchain.target = side->toolchain.target;
    return locate_toolchain(&planning, found, error);
}

/* The side's options that decide the code. One that neither JIT has was warned of already. */
static GStrv options_for(const struct plan_toolchain *side, struct text screen_jit, GError **error)
{
    struct text side_jit;
    g_autoptr(GMappedFile) file = files_map(side->jit_path, &side_jit, error);
    if (!file)
        return NULL;
    g_autoptr(GStrvBuilder) options = g_strv_builder_new();
    for (GStrv option = side->toolchain.options; *option; option++) {
        g_autofree char *name = g_strndup(*option, strcspn(*option, "="));
        if (g_strv_contains(printing_options, name))
            continue;
        if (binary_jit_has_option(screen_jit, name, false)) {
            g_strv_builder_add(options, *option);
        } else if (binary_jit_has_option(side_jit, name, false)) {
            error_input(error,
                        "it has no option %s, so it would hide what that does; run without "
                        "screening",
                        name);
            return NULL;
        }
    }
    return g_strv_builder_end(options);
}

static bool check_commit(const struct plan_toolchain *side, const struct plan_toolchain *screen,
                         GError **error)
{
    const char *sides = side->jit_version ? strstr(side->jit_version, COMMIT_MARK) : NULL;
    const char *screens = screen->jit_version ? strstr(screen->jit_version, COMMIT_MARK) : NULL;
    return !sides || !screens || g_str_equal(sides, screens) ||
           error_input(error,
                       "it was built from commit %s and the %s JIT from %s; build both from the "
                       "same sources",
                       screens + strlen(COMMIT_MARK), side_name(side->side),
                       sides + strlen(COMMIT_MARK));
}

/* `planning` has a plan of its own, so that the side's warnings are not given twice. */
static bool add_screen(struct planning planning, struct plan *plan, struct plan_toolchain *side,
                       const char *name, GError **error)
{
    struct plan_toolchain *found = plan_add_toolchain(planning.plan);
    struct text jit;
    g_autoptr(GMappedFile) file =
        locate_screen(planning, side, name, found, error) && check_commit(side, found, error)
            ? files_map(found->jit_path, &jit, error)
            : NULL;
    g_auto(GStrv) options = file ? options_for(side, jit, error) : NULL;
    if (!options)
        return false;
    if (binary_jit_has_option(jit, CHECKED_ONLY_OPTION, false))
        plan_add_notice(plan, NOTICE_WARNING,
                        "The %s side's screening JIT is a Checked one, so screening saves no time.",
                        side_name(side->side));

    struct plan_request request = {0};
    request.sides[side->side] = (struct side_request){
        .name = found->jit_path, .engine = side->program_path, .options = options};
    planning.request = &request;
    if (!toolchains_add(&planning, side->side, side->toolchain.engine, side->toolchain.target,
                        error))
        return false;
    GPtrArray *added = planning.plan->toolchains;
    side->screen = g_ptr_array_steal_index(added, added->len - 1);
    g_strfreev(side->screen->toolchain.arguments);
    side->screen->toolchain.arguments = g_strdupv(side->toolchain.arguments);
    return true;
}

static bool check_pair(const struct plan_toolchain *base, const struct plan_toolchain *diff,
                       GError **error)
{
    if (!g_strv_equal((const char *const *)base->toolchain.arguments,
                      (const char *const *)diff->toolchain.arguments))
        return error_input(error, "the screening JITs share one process, so the sides cannot have "
                                  "different engine arguments");
    return digest_equal(&base->jit_digest, &diff->jit_digest) ||
           !digest_equal(&base->screen->jit_digest, &diff->screen->jit_digest) ||
           error_input(error,
                       "for %s the sides' JITs differ and the screening JITs are the same, so the "
                       "screen would hide the change; build each from its side's sources",
                       diff->toolchain.target->name);
}

static bool check_plan(const struct plan *plan, GError **error)
{
    if (run_kind_of(plan) != &diff_kind)
        return error_input(error, "screening goes with --compare listings");
    if (plan->methods)
        return error_input(error, "screening does not go with --method, since a Release JIT does "
                                  "not name its methods; use --contexts");
    for (unsigned shard = 0; shard < plan->shards->len; shard++)
        if (!plan_engine_of(plan, shard)->compare)
            return error_input(error, "only .mch files can be screened, and %s is none",
                               plan_collection_of(plan, shard)->name);
    return true;
}

bool screens_add(struct plan *plan, char *const names[SIDE_COUNT], const char *state_folder,
                 GError **error)
{
    if (!check_plan(plan, error))
        return false;
    struct planning planning;
    bool done = planning_init(&planning, NULL, plan_new(), state_folder, error);
    for (unsigned i = 0; done && i < plan->toolchains->len; i++) {
        struct plan_toolchain *side = plan->toolchains->pdata[i];
        done = add_screen(planning, plan, side, names[side->side], error);
        if (!done)
            g_prefix_error(error, "the %s side's screening JIT: ", side_name(side->side));
    }
    plan_free(planning.plan);
    planning_fini(&planning);
    for (unsigned shard = 0; done && shard < plan->shards->len; shard++)
        done = check_pair(plan_toolchain_of(plan, shard, SIDE_BASE),
                          plan_toolchain_of(plan, shard, SIDE_DIFF), error);
    plan->kind = screened_kind.name;
    plan_add_notice(plan, NOTICE_NOTE,
                    "The screening JITs are %s for the base and %s for the diff.", names[SIDE_BASE],
                    names[SIDE_DIFF]);
    return done;
}
