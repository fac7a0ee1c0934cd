#include "jit/engines/coreclr/benchmark_answer.h"

#include <math.h>

#define FAILURE_MAX_BYTES 600

void benchmark_answer_init(struct benchmark_answer *answer)
{
    *answer = (struct benchmark_answer){
        .cases = g_ptr_array_new_with_free_func((GDestroyNotify)g_strfreev),
        .iterations_ns = g_array_new(FALSE, FALSE, sizeof(double)),
    };
}

static void take_number(struct benchmark_answer *answer, const char *word, double number)
{
    if (g_str_equal(word, "iteration") && number > 0) {
        g_array_append_val(answer->iterations_ns, number);
    } else if (g_str_equal(word, "call")) {
        answer->call_ns = number;
    } else if (g_str_equal(word, "operations")) {
        answer->operations = number;
    } else if (g_str_equal(word, "allocated")) {
        answer->allocated = number;
        answer->is_whole = answer->iterations_ns->len > 0;
    }
}

static void take_fields(struct benchmark_answer *answer, GStrv fields)
{
    unsigned count = g_strv_length(fields);
    if (count == 1) {
        answer->is_debug |= g_str_equal(fields[0], "debug");
        answer->has_settled |= g_str_equal(fields[0], "settled");
        answer->is_whole |= g_str_equal(fields[0], "listed") || g_str_equal(fields[0], "finished");
    } else if (count == 3 && g_str_equal(fields[0], "benchmark")) {
        g_ptr_array_add(answer->cases, g_strdupv(fields + 1));
    } else if (count == 2 && g_str_equal(fields[0], "method") && !answer->method) {
        answer->method = g_strdup(fields[1]);
    } else if (count == 2 && g_str_equal(fields[0], "failure") && !answer->failure) {
        answer->failure =
            g_utf8_make_valid(fields[1], (gssize)MIN(strlen(fields[1]), FAILURE_MAX_BYTES));
    } else if (count == 2 && isfinite(g_ascii_strtod(fields[1], NULL))) {
        take_number(answer, fields[0], g_ascii_strtod(fields[1], NULL));
    }
}

void benchmark_answer_add_lines(struct benchmark_answer *answer, struct text lines)
{
    for (struct text line; text_next_line(&lines, &line);) {
        g_autofree char *valid = g_utf8_make_valid(line.data, (gssize)line.length);
        g_auto(GStrv) fields = g_strsplit(valid, "\t", -1);
        take_fields(answer, fields);
    }
}

void benchmark_answer_fini(struct benchmark_answer *answer)
{
    g_ptr_array_unref(answer->cases);
    g_array_unref(answer->iterations_ns);
    g_free(answer->method);
    g_free(answer->failure);
}

char *benchmark_answer_explain(const struct benchmark_answer *answer,
                               const struct host_process *process)
{
    if (answer->failure)
        return g_strdup(answer->failure);
    if (process->result.process.timed_out)
        return g_strdup("it hung, or one process needs more than --process-limit");
    if (answer->is_whole)
        return NULL;
    g_autofree char *end = host_process_describe_end(process);
    g_autofree char *tail = host_process_tail(process);
    return g_strdup_printf("its process %s before it was done. Its output ends: %s", end, tail);
}
