/* The CSV that a JIT writes for JitTimeLogCsv: a row for each method that it finished. */
#pragma once

#include "base/error.h"
#include "jit/model/metrics.h"

#define TIME_LOG_OPTION "JitTimeLogCsv"

/* The log also has a rate of cycles per second, but the JIT measures that anew in each process,
 * and on a busy machine it comes out several times too low. So cycles stay cycles. */
struct time_log_row {
    char *method;
    uint32_t context; /* the engine's number for it; 0 if the engine has none */
    bool minopts;
    fixed reserved_bytes; /* the JIT's arena, which grows by 64 KB */
    fixed cycles;         /* of the time-stamp counter; 0 on a host where the JIT has none */
    struct metrics memory;
};

/* An array of struct time_log_row. */
GArray *time_log_read(struct text csv, GError **error);

/* Gives each row the figures that JitMemStats printed for its method in the same process. */
void time_log_add_memory(GArray *rows, struct text printed);
