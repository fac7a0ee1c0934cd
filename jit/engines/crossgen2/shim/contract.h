/* What the engine and its shim agree on. The shim is preloaded into crossgen2, to see its log, and
 * is also its --jitpath. It lets crossgen2 compile on several threads, and pass over methods. */
#pragma once

#define SHIM_FILE "libcrossgen2_shim.so"
#define SHIM_THREADS_MAX 32

/* Variables of the environment. */
#define SHIM_JIT "JITFARM_SHIM_JIT" /* the real JIT's path */
/* Thread N lists its methods in this path followed by ".N", and thread 0 in the path itself. */
#define SHIM_LISTINGS "JITFARM_SHIM_LISTINGS"
/* If set, a file with the repro arguments of a method on each line. The JIT never sees these. */
#define SHIM_PASS_OVER "JITFARM_SHIM_PASS_OVER"

/* In the log, "Thread 2" comes before the lines of that thread. The first ones are thread 0's. */
#define SHIM_THREAD_LINE "Thread "
#define CROSSGEN2_REPRO_LINE "Single method repro args:"
