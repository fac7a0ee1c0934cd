#include "jit/engines/coreclr/session.h"

#include <signal.h>

#include "base/files.h"
#include "base/scan.h"
#include "jit/engines/common/helpers.h"
#include "jit/engines/common/jit_interface.h"
#include "jit/engines/coreclr/census.h"
#include "jit/engines/coreclr/command.h"
#include "jit/engines/coreclr/runtime.h"
#include "jit/engines/coreclr/shim/shim.h"

#define CONTEXT_HASH_DIGITS 12
#define TAIL_LINES 6
#define TAIL_LINE_BYTES 200

const char *const session_tool_folders[SIDE_COUNT] = {"in/base", "in/diff"};

const char *session_runtime(const struct session *session)
{
    return session_tool_folders[session->sides[0]];
}

char *session_context_name(const struct session *session, const char *identity)
{
    const struct shard_input *input = &session->pair->inputs[SIDE_BASE];
    const char *extension = strrchr(input->name, '.');
    return g_strdup_printf(
        "%.*s:%.*s%s", (int)(extension ? (size_t)(extension - input->name) : strlen(input->name)),
        input->name, CONTEXT_HASH_DIGITS, digest_of(text_of(identity)).hex,
        input->minopts ? ":min" : "");
}

static void append_tail(GString *out, struct text printed)
{
    struct text lines[TAIL_LINES];
    unsigned count = 0;
    for (struct text line; text_next_line(&printed, &line);)
        /* The frames of a stack trace would push out its message. */
        if (scan_trim(line).length > 0 && !text_starts_with(line, "   at "))
            lines[count++ % TAIL_LINES] = scan_trim(line);
    for (unsigned i = count - MIN(count, TAIL_LINES); i < count; i++) {
        struct text line = lines[i % TAIL_LINES];
        g_autofree char *valid =
            g_utf8_make_valid(line.data, (gssize)MIN(line.length, TAIL_LINE_BYTES));
        g_string_append_printf(out, "%s%s", out->len ? " | " : "", valid);
    }
}

char *host_process_tail(const struct host_process *process)
{
    GString *tail = g_string_new(NULL);
    append_tail(tail, text_of_bytes(process->result.standard_output));
    append_tail(tail, text_of_bytes(process->result.standard_error));
    return g_string_free(tail->len ? tail : g_string_assign(tail, "(nothing)"), FALSE);
}

static struct text find_assert(const struct host_process *process)
{
    struct text complaints = text_of_bytes(process->result.standard_error);
    const char *found = text_find(complaints, "Assertion failed");
    return found ? scan_first_line(scan_range(found, scan_end(complaints))) : text_of("");
}

enum outcome host_process_outcome(const struct host_process *process)
{
    if (process->result.process.timed_out)
        return OUTCOME_HANG;
    if (find_assert(process).length > 0)
        return OUTCOME_ASSERT;
    return process->result.process.signal ? OUTCOME_CRASH : OUTCOME_ERROR;
}

char *host_process_describe_end(const struct host_process *process)
{
    g_autofree char *end = process_describe_end(&process->result.process);
    struct text assert = find_assert(process);
    return assert.length ? g_strdup_printf("%s: %.*s", end, (int)assert.length, assert.data)
                         : g_steal_pointer(&end);
}

void session_add_turn(struct session *session, const struct host_process *process,
                      struct context_entry entry, const struct turn *turn)
{
    g_autofree char *note = NULL;
    struct text listing = text_of("");
    if (!turn->has_ended) {
        g_autofree char *end = host_process_describe_end(process);
        entry.outcome = host_process_outcome(process);
        entry.note = note = g_strconcat("the runtime ", end, NULL);
    } else if (turn_has_code(turn)) {
        entry.outcome = OUTCOME_COMPILED;
        listing =
            process->handles ? live_handles_name(process->handles, turn->listing) : turn->listing;
    } else if (turn->result == SHIM_THREW) {
        entry.outcome = OUTCOME_MISSED;
        entry.note =
            entry.note ? entry.note : "the runtime threw an exception while it was compiled";
    } else {
        bool is_declined = turn->result == JIT_BAD_CODE || turn->result == JIT_SKIPPED ||
                           turn->result == JIT_LIMITATION;
        entry.outcome = is_declined ? OUTCOME_MISSED : OUTCOME_ERROR;
        entry.note = note = g_strdup_printf("the JIT gave up with the code 0x%X", turn->result);
    }
    if (entry.outcome == OUTCOME_COMPILED)
        entry.note = entry.method = NULL;
    findings_add(session->findings[turn->jit], &entry, listing);
}

static bool check_start(struct session *session, const struct host_process *process, GError **error)
{
    session->has_misfit = process->records.has_misfit && session->jit_count > 1;
    if (session->has_misfit || process->records.has_started)
        return true;
    g_autofree char *end = host_process_describe_end(process);
    g_autofree char *tail = host_process_tail(process);
    if (process->result.process.signal == SIGKILL && !process->result.process.timed_out)
        return error_system(error, "the runtime %s as it started; the machine may lack memory",
                            end);
    return error_input(
        error,
        "the %s side's runtime %s before it compiled anything. Take its JIT and its core library "
        "from the same build or release, and name the runtime with --%s-engine. It printed: %s",
        side_name(session->sides[0]), end, side_name(session->sides[0]), tail);
}

bool session_start_host(const struct engine_workspace *workspace, struct launch launch,
                        struct host_process *process, GError **error)
{
    /* Otherwise .NET 8 and 9 map their code through a file far larger than a worker allows. */
    launch.environment = (GStrv)(const char *[]){"DOTNET_EnableWriteXorExecute=0", NULL};
    launch.has_extra_output = true;
    *process = (struct host_process){0};
    return workspace->run(workspace, &launch, &process->result, error);
}

bool session_launch(struct session *session, const char *order, struct launch launch,
                    struct host_process *process, GError **error)
{
    const struct engine_pair *pair = session->pair;
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
    struct host_command command = {.host = WORKSPACE_HELPERS "/" HOST_FILE,
                                   .runtime = session_runtime(session),
                                   .release = session->release,
                                   .order = order,
                                   .records = LAUNCH_EXTRA_OUTPUT,
                                   .words = launch.argv};
    for (unsigned i = 0; i < session->jit_count; i++) {
        command.toolchains[i] = &pair->toolchains[session->sides[i]];
        g_ptr_array_add(paths, g_build_filename(session_tool_folders[session->sides[i]],
                                                command.toolchains[i]->jit, NULL));
        command.jits[i] = paths->pdata[i];
    }
    g_auto(GStrv) argv = host_command_argv(&command);
    launch.argv = argv;
    if (!session_start_host(pair->workspace, launch, process, error))
        return false;
    records_read(&process->records, text_of_bytes(process->result.extra_output));
    if (pair->renaming != RENAMING_NONE)
        process->handles = live_handles_new(&process->records);
    return check_start(session, process, error);
}

void host_process_fini(struct host_process *process)
{
    live_handles_free(process->handles);
    records_fini(&process->records);
    launch_result_fini(&process->result);
}

static void add_notice(const struct session *session, enum notice_kind kind, const char *format,
                       ...) G_GNUC_PRINTF(3, 4);

static void add_notice(const struct session *session, enum notice_kind kind, const char *format,
                       ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    session->pair->add_notice(session->pair, kind, text);
}

static bool has_own_runtime_option(struct text runtime, GStrv options, GStrv others)
{
    for (; *options; options++)
        if (!g_strv_contains((const char *const *)others, *options) &&
            runtime_has_option(runtime, *options))
            return true;
    return false;
}

/* Sets *reason to why the sides cannot share a process, as far as that is known beforehand. */
static bool inspect_sides(struct session *session, const char **reason, GError **error)
{
    const struct engine_pair *pair = session->pair;
    const struct toolchain *base = &pair->toolchains[SIDE_BASE];
    const struct toolchain *diff = &pair->toolchains[SIDE_DIFF];
    g_autofree char *path = g_build_filename(pair->workspace->folder,
                                             session_tool_folders[SIDE_BASE], base->program, NULL);
    struct text runtime;
    g_autoptr(GMappedFile) file = files_map(path, &runtime, error);
    if (!file)
        return false;
    session->is_checked_runtime = runtime_is_checked(runtime);
    if (pair->renaming != RENAMING_NONE)
        *reason = "they are two builds";
    else if (json_is_true(json_object_get(pair->inputs[SIDE_BASE].settings, "apart")))
        *reason = "--apart asks for it";
    else if (has_own_runtime_option(runtime, base->options, diff->options) ||
             has_own_runtime_option(runtime, diff->options, base->options))
        *reason = "they differ in an option of the runtime's";
    else if (session->is_checked_runtime && session_is_cross(session))
        *reason = "a Checked runtime takes one cross JIT at a time";
    return true;
}

static bool start_run(struct session *session, enum side first, unsigned jit_count, GError **error)
{
    const struct engine_workspace *workspace = session->pair->workspace;
    session->jit_count = jit_count;
    for (unsigned i = 0; i < jit_count; i++) {
        session->sides[i] = first + i;
        findings_free(session->findings[i]);
        session->findings[i] = findings_new();
    }
    g_autofree char *runtime =
        g_build_filename(workspace->folder, session_tool_folders[first], NULL);
    session->release = runtime_release_in(runtime);
    if (session->release == 0)
        return error_input(error, "the %s side's runtime has no core library beside it",
                           side_name(first));
    if (session->release > SHIM_LAST_KNOWN_RELEASE && jit_count > 1)
        add_notice(session, NOTICE_WARNING,
                   "In .NET %u, jitfarm cannot keep one JIT's verdicts on inlining from the other, "
                   "which may hide a change in the inliner; --apart avoids that.",
                   session->release);
    return workspace->add_input(workspace, session_input(session), error);
}

/* The sides take turns, so that a change in the machine's load affects both. */
static bool run_apart(struct session *session, session_run_fn *run, unsigned runs,
                      struct findings *findings[SIDE_COUNT], GError **error)
{
    for (unsigned round = 0; round < runs && !session->has_failed; round++) {
        FOR_EACH_SIDE (side) {
            if (!start_run(session, side, 1, error) ||
                (!session_input(session)->is_absent && !run(session, error)))
                return false;
            if (findings[side])
                findings_confirm(findings[side], g_steal_pointer(&session->findings[0]));
            else
                findings[side] = g_steal_pointer(&session->findings[0]);
        }
    }
    return true;
}

static bool run_sides(struct session *session, session_run_fn *run, unsigned runs_apart,
                      struct findings *findings[SIDE_COUNT], GError **error)
{
    const char *reason = NULL;
    if (!inspect_sides(session, &reason, error) ||
        (!reason && !(start_run(session, SIDE_BASE, SIDE_COUNT, error) && run(session, error))))
        return false;
    if (session->has_misfit)
        reason = "their JITs have different JIT-EE versions";
    if (reason) {
        add_notice(session, NOTICE_NOTE,
                   "Each side ran %u times in processes of its own, since %s. A context that "
                   "differs within a side is unstable.",
                   runs_apart, reason);
        return run_apart(session, run, runs_apart, findings, error);
    }
    FOR_EACH_SIDE (side)
        findings[side] = g_steal_pointer(&session->findings[side]);
    const struct toolchain *toolchains = session->pair->toolchains;
    if (!digest_equal(&toolchains[SIDE_BASE].tools, &toolchains[SIDE_DIFF].tools))
        add_notice(
            session, NOTICE_NOTE,
            "Both JITs ran in the base's runtime, on its libraries; --apart runs the diff's own.");
    return true;
}

bool session_carry_out(struct engine_pair *pair, session_run_fn *run, unsigned runs_apart,
                       GError **error)
{
    const struct engine_workspace *workspace = pair->workspace;
    if (!helpers_add(workspace, HOST_FILE, error) || !helpers_add(workspace, SHIM_FILE, error))
        return false;
    FOR_EACH_SIDE (side)
        if (!workspace->add_tools(workspace, &pair->toolchains[side], session_tool_folders[side],
                                  error))
            return false;
    bool has_two_builds =
        json_is_true(json_object_get(pair->inputs[SIDE_BASE].settings, "two_builds"));
    pair->renaming = has_two_builds ? RENAMING_GENERATED : RENAMING_NONE;

    struct session session = {.pair = pair};
    struct findings *findings[SIDE_COUNT] = {0};
    bool done = run_sides(&session, run, runs_apart, findings, error);
    FOR_EACH_SIDE (side) {
        if (done) {
            census_report(pair, side, findings[side]);
            findings_hand_over(findings[side], pair->sinks[side]);
        }
        findings_free(findings[side]);
        findings_free(session.findings[side]);
    }
    return done;
}
