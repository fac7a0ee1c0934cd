#include "jit/engines/superpmi/printed_verdicts.h"

#include "base/scan.h"

/* Gives `verdict` to each context whose number follows `words`, and returns how many there were. */
static unsigned mark_named(struct text output, const char *words, enum printed_verdict verdict,
                           enum printed_verdict *verdicts, unsigned count)
{
    unsigned marked = 0;
    for (uint64_t number; scan_past(&output, words);) {
        if (scan_integer(&output, 10, &number) && number >= 1 && number <= count) {
            verdicts[number - 1] = verdict;
            marked++;
        }
    }
    return marked;
}

static bool summary_counts(struct text output, unsigned diffs)
{
    const char *label = scan_find_last(output, " Diffs ");
    if (!label)
        return false;
    struct text number = scan_range(label + strlen(" Diffs "), scan_end(output));
    uint64_t counted;
    return scan_integer(&number, 10, &counted) && counted == diffs;
}

enum printed_verdict *printed_verdicts_read(const struct transcript *transcript, GError **error)
{
    unsigned count = transcript->count;
    g_autofree enum printed_verdict *verdicts = g_new(enum printed_verdict, count);
    /* With two JITs, the table has the contexts that both compiled. */
    g_autofree int64_t *code_bytes = transcript_read_sizes(transcript);
    for (unsigned i = 0; i < count; i++)
        verdicts[i] =
            code_bytes[i] == TRANSCRIPT_NOT_COMPILED ? PRINTED_NOT_COMPARED : PRINTED_SAME;

    /* These are in the table too, but the comparison threw or had no code to look at. */
    struct text errors = transcript->standard_error;
    mark_named(errors, "ERROR: main method ", PRINTED_NOT_COMPARED, verdicts, count);
    mark_named(errors, "ERROR: method ", PRINTED_NOT_COMPARED, verdicts, count);

    struct text output = transcript->standard_output;
    unsigned diffs =
        mark_named(output, "ISSUE: <ASM_DIFF> main method ", PRINTED_DIFFERS, verdicts, count);
    if (!summary_counts(output, diffs)) {
        error_system(error, "superpmi named %u contexts that differ, but counted otherwise", diffs);
        return NULL;
    }
    return g_steal_pointer(&verdicts);
}
