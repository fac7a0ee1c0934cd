#include "jit/engines/coreclr/pmi_forms.h"

#include "base/scan.h"
#include "jit/listing/listing.h"
#include "jit/model/name_parts.h"
#include "jit/normal/spelling.h"

struct reader {
    struct session *session;
    const struct host_process *process;
    struct pmi_progress *progress;
    /* The compiles that the driver needed for itself, by key_of(). Only those of the core library,
     * or of a module's initializer, are ever asked for. */
    GHashTable *unasked;
    unsigned next_compile;

    /* The form at hand. */
    bool is_open;
    struct text signature;
    struct text arguments;
    unsigned first_compile;
};

static const struct pmi_method *method_of(const struct reader *reader)
{
    return &g_array_index(reader->progress->methods, struct pmi_method, reader->progress->method);
}

static char *path_of(struct text name)
{
    GString *path = g_string_new(NULL);
    name_read_path(name, path);
    return g_string_free(path, FALSE);
}

static char *key_of(const char *path, uint32_t il_hash, struct text arguments)
{
    return g_strdup_printf("%s %x %.*s", path, il_hash, (int)arguments.length, arguments.data);
}

/* From "List`1[int]:ConvertAll[long](...)", "int,long". */
static char *arguments_of(struct text method)
{
    g_autoptr(GString) name = g_string_new(NULL);
    spelling_write_common_name(name, method, SPELLING_GAP_ANY, false);
    GString *arguments = g_string_new(NULL);
    unsigned depth = 0;
    for (const char *at = name->str; *at && (*at != '(' || depth > 0); at++) {
        depth -= *at == ']' && depth > 0;
        if (depth > 0)
            g_string_append_c(arguments, *at);
        else if (*at == '[' && arguments->len > 0)
            g_string_append_c(arguments, ',');
        depth += *at == '[';
    }
    return g_string_free(arguments, FALSE);
}

/* Empty if no JIT listed it. */
static struct text name_of(const struct compile *compile)
{
    struct text method;
    struct text tier;
    return listing_read_name(compile_first_listing(compile), &method, &tier) ? method : text_of("");
}

static void note_unasked(struct reader *reader, unsigned end)
{
    for (; reader->next_compile < end; reader->next_compile++) {
        const struct compile *compile =
            records_compile_at(&reader->process->records, reader->next_compile);
        g_autofree char *path = path_of(name_of(compile));
        g_autofree char *arguments = arguments_of(name_of(compile));
        g_hash_table_insert(reader->unasked, key_of(path, compile->il_hash, text_of(arguments)),
                            (void *)compile);
    }
}

/* The runtime gives some methods of the core library other IL, so the name counts too. */
static const struct compile *find_compile(struct reader *reader, unsigned end)
{
    const struct pmi_method *method = method_of(reader);
    for (unsigned i = reader->first_compile; i < end; i++) {
        const struct compile *compile = records_compile_at(&reader->process->records, i);
        if (compile->il_hash == method->il_hash && !compile->code_address)
            return compile;
    }
    g_autofree char *path = path_of(text_of(method->name));
    for (unsigned i = reader->first_compile; i < end; i++) {
        const struct compile *compile = records_compile_at(&reader->process->records, i);
        g_autofree char *listed = path_of(name_of(compile));
        if (g_str_equal(listed, path))
            return compile;
    }
    note_unasked(reader, end);
    g_autofree char *key = key_of(path, method->il_hash, reader->arguments);
    return g_hash_table_lookup(reader->unasked, key);
}

/* Two methods have one signature if their parameters' types differ only in their outer types. */
static char *name_context(const struct reader *reader, const struct findings *findings)
{
    for (unsigned repeat = 0;; repeat++) {
        g_autofree char *identity = g_strdup_printf(
            "%s %.*s %.*s %u", method_of(reader)->name, (int)reader->signature.length,
            reader->signature.data, (int)reader->arguments.length, reader->arguments.data, repeat);
        g_autofree char *context = session_context_name(reader->session, identity);
        if (!findings_has(findings, context))
            return g_steal_pointer(&context);
    }
}

static const struct turn *turn_of(const struct compile *compile, unsigned jit)
{
    for (unsigned i = 0; compile && i < compile->turn_count; i++)
        if (compile->turns[i].jit == jit)
            return &compile->turns[i];
    return NULL;
}

/* `turn` is NULL if the JIT was not asked, for the `reason`. */
static void add_form(const struct reader *reader, unsigned jit, const struct turn *turn,
                     const char *reason)
{
    const struct pmi_method *method = method_of(reader);
    struct findings *findings = reader->session->findings[jit];
    g_autofree char *context = name_context(reader, findings);
    g_autofree char *repro =
        g_strdup_printf("%07u %u %s", method->row, reader->progress->form, method->name);
    g_autofree char *name =
        reader->arguments.length
            ? g_strdup_printf("%s[%.*s]", method->name, (int)reader->arguments.length,
                              reader->arguments.data)
            : g_strdup(method->name);
    struct context_entry entry = {.context = context,
                                  .repro = repro,
                                  .method = name,
                                  .outcome = OUTCOME_MISSED,
                                  .note = reason};
    if (turn) {
        session_add_turn(reader->session, reader->process, entry, turn);
        return;
    }
    entry.note = reason ? reason : "the runtime does not give it to the JIT";
    findings_add(findings, &entry, text_of(""));
}

static bool is_awaited(const struct reader *reader, unsigned jit)
{
    return jit < reader->session->jit_count && reader->progress->jits >> jit & 1;
}

static void close_form(struct reader *reader, struct text reason, unsigned end)
{
    const struct compile *compile = find_compile(reader, end);
    g_autofree char *note = reason.length ? g_strndup(reason.data, reason.length) : NULL;
    for (unsigned jit = 0; jit < SIDE_COUNT; jit++)
        if (is_awaited(reader, jit))
            add_form(reader, jit, turn_of(compile, jit), note);
    reader->progress->jits = PMI_ALL_JITS;
    reader->is_open = false;
}

static bool open_method(struct reader *reader, struct text line)
{
    struct pmi_progress *progress = reader->progress;
    uint64_t row;
    if (!scan_integer(&line, 10, &row) || !scan_skip(&line, " "))
        return false;
    for (; progress->method < progress->methods->len && method_of(reader)->row < row;
         progress->method++) {
        progress->form = 0;
        progress->jits = PMI_ALL_JITS;
    }
    reader->signature = line;
    reader->arguments = text_of("");
    return progress->method < progress->methods->len;
}

static bool open_form(struct reader *reader, struct text line)
{
    uint64_t form;
    if (!scan_integer(&line, 10, &form) || !scan_skip(&line, " "))
        return false;
    reader->progress->form = (unsigned)form;
    reader->arguments = line;
    return reader->progress->method < reader->progress->methods->len;
}

/* The JIT that was at work takes the blame, and one that had not had its turn gets it in the next
 * process. If none was at work, the runtime died in loading the method, and that is every side's.
 */
static void take_death(struct reader *reader, bool is_in_form)
{
    struct pmi_progress *progress = reader->progress;
    const struct compile *compile = find_compile(reader, reader->process->records.compiles->len);
    bool is_in_jit = compile && compile_open_turn(compile);
    for (unsigned jit = 0; jit < SIDE_COUNT; jit++) {
        const struct turn *turn = is_in_jit ? turn_of(compile, jit) : &(struct turn){.jit = jit};
        if (is_awaited(reader, jit) && turn)
            add_form(reader, jit, turn, NULL);
        if (!is_awaited(reader, jit) || turn)
            progress->jits &= ~(1U << jit);
    }
    if (progress->jits)
        return;
    progress->jits = PMI_ALL_JITS;
    progress->form = is_in_form ? progress->form + 1 : 0;
    progress->method += !is_in_form;
}

enum pmi_end pmi_forms_take(struct session *session, const struct host_process *process,
                            struct pmi_progress *progress)
{
    g_autoptr(GHashTable) unasked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    struct reader reader = {
        .session = session, .process = process, .progress = progress, .unasked = unasked};
    bool is_in_form = false;
    for (unsigned i = 0; i < process->records.driver->len; i++) {
        struct driver_record record =
            g_array_index(process->records.driver, struct driver_record, i);
        if (text_equals(record.line, "finished"))
            return PMI_FINISHED;
        if (scan_skip(&record.line, "done ") && reader.is_open) {
            close_form(&reader, record.line, record.compiles_before);
            continue;
        }
        is_in_form = scan_skip(&record.line, "form ");
        reader.is_open =
            is_in_form ? open_form(&reader, record.line)
                       : scan_skip(&record.line, "method ") && open_method(&reader, record.line);
        reader.first_compile = record.compiles_before;
    }
    if (!reader.is_open)
        return PMI_DIED_ELSEWHERE;
    take_death(&reader, is_in_form);
    return PMI_DIED_IN_METHOD;
}
