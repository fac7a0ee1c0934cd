#include "jit/engines/coreclr/workload_contexts.h"

#include "base/scan.h"
#include "jit/analysis/identity.h"
#include "jit/listing/listing.h"

#define DYNAMIC_CLASS "(dynamicClass)"

/* From an address to its line's signature. A line is "0x7F12 1c0 void [App] Program::Main()". */
static GHashTable *read_signatures(struct text perf_map)
{
    GHashTable *signatures = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    for (struct text line; text_next_line(&perf_map, &line);) {
        uint64_t address;
        scan_skip(&line, "0x");
        if (scan_integer(&line, 16, &address) && scan_skip(&line, " ") && scan_past(&line, " "))
            g_hash_table_insert(signatures, GSIZE_TO_POINTER(address),
                                g_strndup(line.data, line.length));
    }
    return signatures;
}

/* "Space.List`1:Add", without type arguments and signature. */
static char *pattern_of(struct text method)
{
    GString *pattern = g_string_new(NULL);
    if (scan_skip(&method, DYNAMIC_CLASS))
        g_string_append_c(pattern, '*');
    unsigned depth = 0;
    for (size_t i = 0; i < method.length && (method.data[i] != '(' || depth > 0); i++) {
        depth += method.data[i] == '[';
        if (depth == 0)
            g_string_append_c(pattern, method.data[i] == ' ' ? '?' : method.data[i]);
        depth -= method.data[i] == ']' && depth > 0;
    }
    return g_string_free(pattern, FALSE);
}

/* Dynamic methods share names and signatures, and their IL has no token that an edit would move. */
static char *name_context(const struct session *session, const struct compile *compile,
                          struct text method, GHashTable *signatures)
{
    g_autoptr(GString) identity = g_string_new(NULL);
    identity_of_listing(identity, compile_first_listing(compile));
    const char *signature =
        g_hash_table_lookup(signatures, GSIZE_TO_POINTER(compile->code_address));
    if (signature && !text_starts_with(method, DYNAMIC_CLASS))
        g_string_append(identity, signature);
    else
        g_string_append_printf(identity, "%x", compile->il_hash);
    /* A method is compiled again when its assembly is loaded again, or when threads race. */
    char *context = session_context_name(session, identity->str);
    for (unsigned repeat = 2; session->jit_count > 1 && findings_has(session->findings[0], context);
         repeat++) {
        g_autofree char *again = g_strdup_printf("%s %u", identity->str, repeat);
        g_free(context);
        context = session_context_name(session, again);
    }
    return context;
}

/* Other threads run on while a method is compiled, and may finish a static constructor between the
 * JITs' turns. So the base compiles before the diff and after it. This gives the base's turn to
 * compare with, or NULL if the two differ and the diff agrees with neither. */
static const struct turn *steady_turn(struct findings *findings,
                                      const struct turn turns[COMPILE_TURNS_MAX])
{
    const struct turn *before = &turns[0];
    const struct turn *after = &turns[2];
    if (!turn_has_code(after))
        return after;
    if (!turn_has_code(before) || !turn_has_code(&turns[1]) ||
        findings_agree(findings, after->listing, turns[1].listing))
        return after;
    if (findings_agree(findings, before->listing, turns[1].listing))
        return before;
    return findings_agree(findings, before->listing, after->listing) ? after : NULL;
}

static void add_compile(struct session *session, const struct host_process *process,
                        const struct compile *compile, struct context_entry entry)
{
    if (compile->turn_count < COMPILE_TURNS_MAX) {
        for (unsigned i = 0; i < compile->turn_count; i++)
            session_add_turn(session, process, entry, &compile->turns[i]);
        return;
    }
    session_add_turn(session, process, entry, &compile->turns[1]);
    const struct turn *base = steady_turn(session->findings[0], compile->turns);
    if (base) {
        session_add_turn(session, process, entry, base);
        return;
    }
    entry.outcome = OUTCOME_UNSTABLE;
    entry.note = "another thread changed what its code depends on while it was compiled";
    findings_add(session->findings[0], &entry, compile->turns[2].listing);
}

/* Whether every JIT had its turn, or one of them ended the process. A thread may be compiling when
 * the program ends, and an exception ends a compile early. */
static bool counts(const struct session *session, const struct host_process *process,
                   const struct compile *compile)
{
    if (compile_open_turn(compile))
        return process->result.process.signal && !process->result.process.timed_out;
    return compile->turn_count >= session->jit_count;
}

void workload_contexts_take(struct session *session, const struct host_process *process,
                            struct text perf_map)
{
    g_autoptr(GHashTable) signatures = read_signatures(perf_map);
    for (unsigned i = 0; i < process->records.compiles->len; i++) {
        const struct compile *compile = records_compile_at(&process->records, i);
        struct text method;
        struct text tier;
        if (!counts(session, process, compile) ||
            !listing_read_name(compile_first_listing(compile), &method, &tier) ||
            text_starts_with(method, "StartupHook:") || text_starts_with(method, "Jitfarm."))
            continue;
        g_autofree char *context = name_context(session, compile, method, signatures);
        g_autofree char *repro = pattern_of(method);
        g_autofree char *name = g_strndup(method.data, method.length);
        add_compile(session, process, compile,
                    (struct context_entry){.context = context, .repro = repro, .method = name});
    }
}
