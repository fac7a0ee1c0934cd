#include "jit/engines/coreclr/shim/shim.h"

#include <fcntl.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "jit/engines/coreclr/shim/inlining.h"
#include "jit/engines/coreclr/shim/real_jit.h"

#define EXPORTED __attribute__((visibility("default")))
#define UNUSED __attribute__((unused))
#define HOST_JIT SHIM_JITS_MAX
/* A compile may wait for a thread that is itself waiting to compile. That one then goes ahead. */
#define LOCK_PATIENCE_S 10

EXPORTED jit_startup_fn jitStartup;
EXPORTED jit_get_fn getJit;
EXPORTED shim_start_fn jitfarm_start;
/* driver/Shim.cs describes these. */
EXPORTED void jitfarm_expect(uint32_t il_hash, unsigned wanted_jits);
EXPORTED void jitfarm_record(const char *text);
EXPORTED void jitfarm_stop(void);

enum role {
    ROLE_MAIN,
    ROLE_ALTERNATE,
    ROLE_COUNT,
};

/* One method on its way through the JITs. */
struct job {
    uint64_t serial;
    uint32_t il_hash;
    bool is_discarded;    /* the driver wants only its listings */
    unsigned wanted_jits; /* then, a bit for each JIT that is to compile it */
};

/* The arguments of compile_method(). */
struct call {
    void *runtime;
    struct jit_method *method;
    unsigned flags;
    uint8_t **code;
    uint32_t *code_bytes;
};

struct attempt {
    struct inlining_attempt inlining;
    unsigned jit;
    unsigned result;
    const uint8_t *code;
    bool has_lock;
};

static const struct shim_settings *settings;
static struct jit_compiler *jits[ROLE_COUNT][SHIM_JITS_MAX + 1];
static void *verdicts[SHIM_JITS_MAX + 1];
static size_t alternate_turns; /* how many of settings->order are the alternate JIT's */
static FILE *records;
static atomic_bool is_stopped;
static atomic_uint_fast64_t last_serial;
/* It keeps listings whole. The runtime may compile one method while it loads a type for another. */
static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static _Thread_local struct job expected; /* by the driver */
static _Thread_local struct job offered;  /* to the alternate JIT, just now */

/* The JITs' streams go first, so that a record follows what they have printed. */
__attribute__((format(printf, 1, 2))) static void record(const char *format, ...)
{
    bool is_written = fflush(NULL) == 0;
    if (!records)
        return;
    va_list arguments;
    va_start(arguments, format);
    fputc(SHIM_RECORD_MARK, records);
    vfprintf(records, format, arguments);
    va_end(arguments);
    fputc('\n', records);
    if (fflush(records) != 0 || !is_written) {
        perror("cannot write the listings");
        abort();
    }
}

static bool take_lock(void)
{
    struct timespec deadline;
    clock_gettime(CLOCK_MONOTONIC, &deadline);
    deadline.tv_sec += LOCK_PATIENCE_S;
    return pthread_mutex_clocklock(&lock, CLOCK_MONOTONIC, &deadline) == 0;
}

static unsigned jit_of_turn(size_t turn)
{
    return settings->order[turn] ? (unsigned)(settings->order[turn] - '0') : HOST_JIT;
}

static enum role role_of_turn(size_t turn)
{
    return turn == alternate_turns ? ROLE_MAIN : ROLE_ALTERNATE;
}

static struct jit_compiler *compiler_of_turn(size_t turn)
{
    return jits[role_of_turn(turn)][jit_of_turn(turn)];
}

static bool is_recorded(unsigned jit)
{
    return jit != HOST_JIT && !is_stopped;
}

/* It also runs when an exception leaves the JIT. */
static void end_attempt(struct attempt *attempt)
{
    inlining_end(&attempt->inlining);
    if (is_recorded(attempt->jit))
        record("end %" PRIx64 " %x %x %" PRIxPTR, attempt->inlining.serial, attempt->jit,
               attempt->result, (uintptr_t)attempt->code);
    if (attempt->has_lock)
        pthread_mutex_unlock(&lock);
}

static unsigned take_turn(const struct job *job, size_t turn, struct call call)
{
    unsigned jit = jit_of_turn(turn);
    struct jit_compiler *compiler = compiler_of_turn(turn);
    bool is_last = role_of_turn(turn) == ROLE_MAIN;
    if (job->is_discarded && !(job->wanted_jits >> jit & 1))
        return JIT_SKIPPED;
    __attribute__((cleanup(end_attempt))) struct attempt attempt = {
        .inlining = {.runtime = call.runtime,
                     .verdicts = &verdicts[jit],
                     .serial = job->serial,
                     .turn = (unsigned)turn,
                     .will_run = is_last},
        .jit = jit,
        .result = SHIM_THREW,
        .has_lock = take_lock(),
    };
    inlining_begin(&attempt.inlining);
    if (is_recorded(jit))
        record("begin %" PRIx64 " %x %x", job->serial, jit, job->il_hash);
    attempt.result = compiler->functions->compile_method(compiler, call.runtime, call.method,
                                                         call.flags, call.code, call.code_bytes);
    attempt.code = is_last && attempt.result == JIT_OK ? *call.code : NULL;
    return attempt.result;
}

static struct job start_job(const struct jit_method *method)
{
    struct job job = {.serial = ++last_serial,
                      .il_hash = shim_hash_il(method->il, method->il_bytes)};
    if (expected.wanted_jits && expected.il_hash == job.il_hash) {
        job.is_discarded = true;
        job.wanted_jits = expected.wanted_jits;
        expected.wanted_jits = 0;
    }
    return job;
}

static unsigned compile_as_alternate(struct jit_compiler *self UNUSED, void *runtime,
                                     struct jit_method *method, unsigned flags, uint8_t **code,
                                     uint32_t *code_bytes)
{
    struct job job = start_job(method);
    for (size_t turn = 0; turn < alternate_turns && !is_stopped; turn++)
        take_turn(&job, turn, (struct call){runtime, method, flags, code, code_bytes});
    offered = job;
    return JIT_SKIPPED;
}

/* A method that is discarded stays uncompiled, so that no caller's code depends on it. */
static unsigned compile_as_main(struct jit_compiler *self UNUSED, void *runtime,
                                struct jit_method *method, unsigned flags, uint8_t **code,
                                uint32_t *code_bytes)
{
    struct job job = offered;
    unsigned result =
        take_turn(&job, alternate_turns, (struct call){runtime, method, flags, code, code_bytes});
    return job.is_discarded ? JIT_BAD_CODE : result;
}

/* A real JIT would close its listing file, while another thread may still compile. */
static void shut_down(struct jit_compiler *self UNUSED, void *runtime UNUSED)
{
}

static void get_version(struct jit_compiler *self UNUSED, struct jit_version *version)
{
    struct jit_compiler *main_jit = compiler_of_turn(alternate_turns);
    main_jit->functions->get_version(main_jit, version);
}

static void set_main_os(struct jit_compiler *self UNUSED, int os)
{
    for (size_t turn = 0; turn <= alternate_turns; turn++)
        compiler_of_turn(turn)->functions->set_target_os(compiler_of_turn(turn), os);
}

/* This is the runtime's last step in loading its JITs. */
static void set_alternate_os(struct jit_compiler *self UNUSED, int os UNUSED)
{
    record("started");
}

void jitStartup(struct jit_host *host UNUSED)
{
}

/* The runtime loads its main JIT first. */
struct jit_compiler *getJit(void)
{
    static const struct jit_compiler_functions functions[ROLE_COUNT] = {
        {compile_as_main, shut_down, get_version, set_main_os},
        {compile_as_alternate, shut_down, get_version, set_alternate_os},
    };
    static struct jit_compiler roles[] = {{&functions[0]}, {&functions[1]}};
    static unsigned calls;
    return &roles[calls++ == 0 ? ROLE_MAIN : ROLE_ALTERNATE];
}

void jitfarm_expect(uint32_t il_hash, unsigned wanted_jits)
{
    expected = (struct job){.il_hash = il_hash, .wanted_jits = wanted_jits};
}

void jitfarm_record(const char *text)
{
    bool has_lock = take_lock();
    record("%s", text);
    if (has_lock)
        pthread_mutex_unlock(&lock);
}

void jitfarm_stop(void)
{
    bool has_lock = take_lock();
    is_stopped = true;
    if (has_lock)
        pthread_mutex_unlock(&lock);
}

/* No JIT may be at work while its static objects are destroyed. */
static void hold_compiles(void)
{
    take_lock();
}

static char *make_setting(const char *name, const char *value)
{
    char *setting;
    if (asprintf(&setting, "%s=%s", name, value) < 0)
        abort();
    return setting;
}

/* With AltJit set, a JIT lists nothing as the main one; without, it declines to be the alternate.
 * So it is loaded for each role that it has. */
static bool load_jit(size_t turn)
{
    static const char *const none[] = {NULL};
    static const char *own_settings[ROLE_COUNT][5];
    unsigned jit = jit_of_turn(turn);
    enum role role = role_of_turn(turn);
    if (jit == HOST_JIT) {
        jits[role][jit] = real_jit_load(settings->host_jit, none, none);
    } else if (!jits[role][jit]) {
        const char **next = own_settings[role];
        *next++ = "JitDisasmWithCodeBytes=1";
        *next++ = make_setting("JitDisasm", settings->listed);
        if (settings->records_path)
            *next++ = make_setting("JitStdOutFile", settings->records_path);
        *next = role == ROLE_ALTERNATE ? "AltJit=*" : NULL;
        jits[role][jit] = real_jit_load(settings->jits[jit].path, own_settings[role],
                                        settings->jits[jit].options);
    }
    return jits[role][jit] != NULL;
}

static bool fits_main_jit(size_t turn)
{
    struct jit_version own;
    struct jit_version wanted;
    compiler_of_turn(turn)->functions->get_version(compiler_of_turn(turn), &own);
    get_version(NULL, &wanted);
    if (memcmp(&own, &wanted, sizeof own) == 0)
        return true;
    record("misfit");
    fputs("the JITs have different JIT-EE versions\n", stderr);
    return false;
}

bool jitfarm_start(const struct shim_settings *given)
{
    settings = given;
    alternate_turns = strlen(settings->order) - (settings->host_jit ? 0 : 1);
    inlining_init(settings->release, settings->forgets_inlining);
    if (settings->records_path && !(records = fopen(settings->records_path, "ae"))) {
        perror(settings->records_path);
        return false;
    }
    for (size_t turn = alternate_turns + 1; turn-- > 0;)
        if (!load_jit(turn) || !fits_main_jit(turn))
            return false;
    return atexit(hold_compiles) == 0;
}
