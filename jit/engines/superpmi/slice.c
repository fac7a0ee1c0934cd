#include "jit/engines/superpmi/slice.h"

#include <unistd.h>

#include "base/files.h"
#include "base/scan.h"
#include "jit/engines/superpmi/context_list.h"
#include "jit/engines/superpmi/mch.h"

/* Each process gets a file of just its contexts. Releases differ in how they number a selection
 * made with -c, but all number a whole file alike. */
#define BATCH_PATH "in/batch.mch"
#define SIZES_PATH WORKSPACE_OUTPUT "/sizes.csv"
#define DETAILS_PATH WORKSPACE_OUTPUT "/details.csv"
#define LOG_PATH WORKSPACE_OUTPUT "/log.txt"
/* Without listings a healthy process prints nothing, so each context adds this to the hang limit.
 */
#define SILENT_CONTEXT_MS 100
#define LAST_ORDINARY_EXIT_STATUS 3

static bool select_slots(struct slice *slice, const GArray *records,
                         const struct shard_input *input, GError **error)
{
    struct context_list *selection = NULL;
    if (input->selection && !(selection = context_list_parse(input->selection, error)))
        return false;
    for (unsigned i = 0; i < records->len; i++) {
        struct slot slot = {.number = input->first_context + i,
                            .record = g_array_index(records, struct text, i)};
        if (!selection || context_list_has(selection, slot.number))
            g_array_append_val(slice->slots, slot);
    }
    context_list_free(selection);
    return true;
}

/* superpmi writes this table beside its input, where the engine may not write. */
static bool redirect_sizes(const struct engine_workspace *workspace, GError **error)
{
    g_autofree char *link =
        workspace_prepare_path(workspace, BATCH_PATH SUPERPMI_SIZES_SUFFIX, error);
    return link &&
           (symlink("../" SIZES_PATH, link) == 0 || error_errno(error, "cannot make %s", link));
}

bool slice_open(struct slice *slice, const struct engine_workspace *workspace,
                const struct shard_input *input, GError **error)
{
    *slice = (struct slice){.workspace = workspace,
                            .slots = g_array_new(false, false, sizeof(struct slot))};
    g_autofree char *path = g_build_filename(workspace->folder, WORKSPACE_INPUT, input->name, NULL);
    struct text content;
    slice->file = files_map(path, &content, error);
    g_autoptr(GArray) records = slice->file ? mch_split(content, error) : NULL;
    if (!records)
        return false;
    if (records->len != input->context_count)
        return error_input(error, "the slice has %u contexts, not %u", records->len,
                           input->context_count);
    return select_slots(slice, records, input, error) && redirect_sizes(workspace, error);
}

void slice_fini(struct slice *slice)
{
    for (unsigned i = 0; slice->slots && i < slice->slots->len; i++)
        replayed_fini(&slice_slot(slice, i)->replayed);
    g_clear_pointer(&slice->slots, g_array_unref);
    g_clear_pointer(&slice->first_crash, g_free);
    g_clear_pointer(&slice->file, g_mapped_file_unref);
}

struct replayed **slice_contexts(const struct slice *slice)
{
    struct replayed **contexts = g_new(struct replayed *, slice->slots->len);
    for (unsigned i = 0; i < slice->slots->len; i++)
        contexts[i] = &slice_slot(slice, i)->replayed;
    return contexts;
}

static bool write_batch(const struct slice *slice, struct replayed *const *contexts, unsigned count,
                        GError **error)
{
    g_autoptr(GString) batch = g_string_new(NULL);
    for (unsigned i = 0; i < count; i++) {
        struct text record = ((const struct slot *)contexts[i])->record;
        g_string_append_len(batch, record.data, (gssize)record.length);
    }
    return workspace_add_text(slice->workspace, (struct text){batch->str, batch->len}, BATCH_PATH,
                              error);
}

static bool launch(const struct slice *slice, const struct superpmi_call *call, unsigned count,
                   struct slice_run *run, GError **error)
{
    const struct engine_workspace *workspace = slice->workspace;
    g_auto(GStrv) argv = superpmi_command(call);
    struct launch launch = {.argv = argv,
                            .silence_limit_ms = workspace->hang_ms,
                            .has_extra_output = call->printed != NULL};
    if (!call->listings && launch.silence_limit_ms > 0)
        launch.silence_limit_ms += (uint64_t)(count - 1) * SILENT_CONTEXT_MS;
    if (!workspace->run(workspace, &launch, &run->launch, error) ||
        !(run->sizes = workspace_read_output(workspace, SIZES_PATH, error)) ||
        !(run->details = workspace_read_output(workspace, DETAILS_PATH, error)))
        return false;
    run->transcript = (struct transcript){
        .standard_output = text_of_bytes(run->launch.standard_output),
        .standard_error = text_of_bytes(run->launch.standard_error),
        .printed = text_of_bytes(run->launch.extra_output),
        .sizes = text_of_bytes(run->sizes),
        .listings = call->listings,
        .count = count,
    };
    return true;
}

/* Asks for -details. A release before 9 refuses at once, and is then started without it. */
static bool launch_with_details(struct slice *slice, struct superpmi_call *call, unsigned count,
                                struct slice_run *run, GError **error)
{
    call->details = slice->lacks_details ? NULL : DETAILS_PATH;
    if (!launch(slice, call, count, run, error))
        return false;
    if (!call->details || !superpmi_refused_details(run->transcript.standard_error))
        return true;
    slice->lacks_details = true;
    call->details = NULL;
    slice_run_fini(run);
    return launch(slice, call, count, run, error);
}

static unsigned guess_finished(const struct slice_run *run)
{
    size_t lines = scan_count_lines(text_of_bytes(run->details));
    return MAX(transcript_guess_finished(&run->transcript), lines > 0 ? lines - 1 : 0);
}

/* A JIT from a distant release crashes in jitStartup(), before superpmi can ask its version. */
static bool check_starts(const struct slice *slice, struct superpmi_call call, GError **error)
{
    struct slice_run run = {0};
    call.log = LOG_PATH;
    g_autoptr(GBytes) log = launch(slice, &call, 1, &run, error)
                                ? workspace_read_output(slice->workspace, LOG_PATH, error)
                                : NULL;
    slice_run_fini(&run);
    if (log && superpmi_died_starting(&call, text_of_bytes(log)))
        return error_input(error, "superpmi crashes before it compiles anything. Most likely its "
                                  "JIT-EE version is not the JIT's (" SUPERPMI_VERSION_ADVICE
                                  ") or not the collection's");
    return log != NULL;
}

/* A superpmi that dies before its first context would die before all of them. */
static bool check_can_replay(const struct slice *slice, const struct superpmi_call *call,
                             const struct slice_run *run, GError **error)
{
    const struct process_result *process = &run->launch.process;
    if (process->timed_out)
        return true;
    if (process->signal)
        return run->transcript.count > 1 || check_starts(slice, *call, error);
    g_autofree char *why =
        superpmi_explain_refusal(call, process->exit_status, run->transcript.standard_error);
    return !why || error_input(error, "%s", why);
}

static void settle_dead(struct replayed *replayed, const struct process_result *process)
{
    g_autofree char *end = process_describe_end(process);
    replayed->outcome = process->timed_out ? OUTCOME_HANG : OUTCOME_CRASH;
    replayed->note = g_strconcat("superpmi ", end, NULL);
}

static void note_crash(struct slice *slice, const struct replayed *near,
                       const struct process_result *process)
{
    if (slice->first_crash || process_was_stopped(process))
        return;
    g_autofree char *end = process_describe_end(process);
    slice->first_crash =
        g_strdup_printf("superpmi %s near context %u, but no context does that when replayed alone",
                        end, ((const struct slot *)near)->number);
}

bool slice_run(struct slice *slice, struct superpmi_call call, struct replayed *const *contexts,
               unsigned count, struct slice_run *run, struct attempt *attempt, GError **error)
{
    *run = (struct slice_run){0};
    call.input = BATCH_PATH;
    call.sizes = true;
    if (!write_batch(slice, contexts, count, error) ||
        !launch_with_details(slice, &call, count, run, error))
        return false;

    const struct process_result *process = &run->launch.process;
    attempt->died = process->signal || process->timed_out ||
                    process->exit_status > LAST_ORDINARY_EXIT_STATUS ||
                    !transcript_is_whole(&run->transcript);
    if (!attempt->died)
        return true;
    attempt->finished = guess_finished(run);
    if (attempt->finished == 0 && contexts[0] == &slice_slot(slice, 0)->replayed &&
        !check_can_replay(slice, &call, run, error))
        return false;
    if (count == 1)
        settle_dead(contexts[0], process);
    else
        note_crash(slice, contexts[MIN(attempt->finished, count - 1)], process);
    slice->has_culprit |= count == 1 && !process->timed_out;
    return true;
}

void slice_run_fini(struct slice_run *run)
{
    launch_result_fini(&run->launch);
    g_bytes_unref(run->sizes);
    g_bytes_unref(run->details);
    *run = (struct slice_run){0};
}

void slice_report(const struct slice *slice, struct context_sink *sink)
{
    if (slice_unexplained_crash(slice))
        sink->set_ending(sink, ENDING_DIED, slice_unexplained_crash(slice));
    g_autofree char *doubt =
        g_strdup_printf("superpmi's -details file lacks %u rows", slice->lost_details);
    if (slice->lost_details > 0)
        sink->add_doubt(sink, doubt);
    g_autoptr(GString) metrics = g_string_new(NULL);
    for (unsigned i = 0; i < slice->slots->len; i++) {
        const struct slot *slot = slice_slot(slice, i);
        const struct replayed *replayed = &slot->replayed;
        if (replayed->outcome == OUTCOME_ABSENT)
            continue;
        char context[16];
        g_snprintf(context, sizeof context, "%u", slot->number);
        metrics_format(&replayed->metrics, g_string_truncate(metrics, 0));
        struct context_entry entry = {.context = context,
                                      .method = replayed->printed ? NULL : replayed->method,
                                      .outcome = replayed->outcome,
                                      .note = replayed->note,
                                      .metrics = metrics->str};
        const GString *printed = replayed->printed;
        sink->add(sink, &entry, printed ? (struct text){printed->str, printed->len} : text_of(""));
    }
}
