#include "worker/jobs/bench_round.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/files.h"
#include "jit/engines/common/engine.h"

struct contender {
    struct benchmark_pass *pass;
    /* Its FIFO. The worker holds both ends, so that no process waits to open it. */
    int turns;
    const struct contender *other;
    GError *failure;
};

bool bench_round_open(struct bench_side sides[SIDE_COUNT], const struct workspace *workspace,
                      const struct toolchain toolchains[SIDE_COUNT],
                      const struct shard_input inputs[SIDE_COUNT], GError **error)
{
    FOR_EACH_SIDE (side) {
        struct bench_side *own = &sides[side];
        char *folder = g_build_filename(workspace->lent.folder, side_name(side), NULL);
        own->workspace =
            workspace_of(folder, workspace->cache, workspace->limits, workspace->cancel);
        own->pass = (struct benchmark_pass){.workspace = &own->workspace.lent,
                                            .toolchain = &toolchains[side],
                                            .input = &inputs[side]};
        if (!toolchains[side].engine->time_benchmark)
            return error_input(error, "this engine times no benchmarks");
        if (!files_make_folder(folder, 0700, error) ||
            !toolchains[side].engine->prepare_benchmark(&own->pass, error))
            return false;
    }
    return true;
}

static void clear_results(struct benchmark_pass *pass)
{
    g_clear_pointer(&pass->failure, g_free);
    g_clear_pointer(&pass->iterations_ns, g_array_unref);
}

void bench_round_close(struct bench_side sides[SIDE_COUNT])
{
    FOR_EACH_SIDE (side) {
        clear_results(&sides[side].pass);
        g_free((char *)sides[side].workspace.lent.folder);
    }
}

/* A new one for each round, so that no message is left from the last. */
static bool make_fifo(struct contender *own, GError **error)
{
    g_autofree char *path =
        workspace_prepare_path(own->pass->workspace, BENCHMARK_OWN_TURNS, error);
    g_autofree char *alias =
        path ? workspace_prepare_path(own->other->pass->workspace, BENCHMARK_OTHER_TURNS, error)
             : NULL;
    if (!alias)
        return false;
    if (mkfifo(path, 0600) == 0 && link(path, alias) == 0)
        own->turns = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    return own->turns >= 0 || error_errno(error, "cannot make %s", path);
}

static bool tell(const struct contender *to, int32_t message, GError **error)
{
    return write(to->turns, &message, sizeof message) == sizeof message ||
           error_errno(error, "cannot give a benchmark its turn");
}

static void *contend(void *data)
{
    struct contender *own = data;
    own->pass->toolchain->engine->time_benchmark(own->pass, &own->failure);
    tell(own->other, BENCHMARK_GO_ALONE, own->failure ? ERROR_NOT_NEEDED : &own->failure);
    return NULL;
}

static bool run_both(struct contender *first, struct contender *second, bool take_turns,
                     GError **error)
{
    if (!make_fifo(first, error) || !make_fifo(second, error) ||
        !tell(first, take_turns ? BENCHMARK_GO_FIRST : BENCHMARK_GO_ALONE, error))
        return false;
    GThread *thread = take_turns ? g_thread_new("benchmark", contend, second) : NULL;
    contend(first);
    if (thread)
        g_thread_join(thread);
    else if (!first->failure && !first->pass->failure)
        contend(second);
    const GError *failure = first->failure ? first->failure : second->failure;
    if (failure)
        g_propagate_error(error, g_error_copy(failure));
    return !failure;
}

bool bench_round_run(struct bench_side sides[SIDE_COUNT], enum side first, bool take_turns,
                     double expected_call_ns, GError **error)
{
    struct contender both[SIDE_COUNT];
    FOR_EACH_SIDE (side) {
        clear_results(&sides[side].pass);
        sides[side].pass.expected_call_ns = expected_call_ns;
        both[side] =
            (struct contender){.pass = &sides[side].pass, .turns = -1, .other = &both[!side]};
    }
    bool has_run = run_both(&both[first], &both[!first], take_turns, error);
    FOR_EACH_SIDE (side) {
        if (both[side].turns >= 0)
            close(both[side].turns);
        g_clear_error(&both[side].failure);
    }
    return has_run;
}
