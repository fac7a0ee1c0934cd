/* The flags that say which benchmarks to time, and for how long. */
#pragma once

#include "cli/request_flags.h"

/* Zero it before use. */
struct bench_flags {
    GStrv filters;
    gboolean times_all;
    char *budget;
    char *threshold;
    char *process_limit;
    json_t *settings;
};

/* A table for command_parse() that stores into *flags. The caller frees it. */
GOptionEntry *bench_flags_entries(struct bench_flags *flags);
void bench_flags_fini(struct bench_flags *flags);
bool bench_flags_are_given(const struct bench_flags *flags);

/* Makes it a request for benchmarks, which points into *flags, and checks the gates. */
bool bench_flags_apply(struct bench_flags *flags, GStrv gates, struct plan_request *request,
                       GError **error);
