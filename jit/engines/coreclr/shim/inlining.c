#include "jit/engines/coreclr/shim/inlining.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "jit/engines/coreclr/shim/shim.h"

/* From corinfo.h. */
#define BAD_INLINEE 0x1U
#define FORCE_INLINE 0x10000U
#define DONT_INLINE 0x10000000U
/* More than ICorJitInfo has, which is about 180. */
#define FUNCTIONS_MAX 320
/* A C++ table of functions follows two words of type information. */
#define HEADER_WORDS 2

typedef uint32_t get_attributes_fn(void *runtime, void *method);
typedef void set_attributes_fn(void *runtime, void *method, unsigned attributes);

struct verdict {
    void *method;
    uint64_t serial;
    unsigned turn;
};

/* The place of getMethodAttribs in ICorJitInfo, which setMethodAttribs follows; 0 if unknown. */
static unsigned get_slot;
static bool forgets_verdicts;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *const *copied_functions;
static void *own_table[HEADER_WORDS + FUNCTIONS_MAX];
static _Thread_local struct inlining_attempt *current;

void inlining_init(unsigned release, bool forgets)
{
    if (release <= SHIM_LAST_KNOWN_RELEASE)
        get_slot = release == 8 ? 1 : 2;
    forgets_verdicts = forgets;
}

static int compare_verdicts(const void *one, const void *other)
{
    uintptr_t one_method = (uintptr_t)((const struct verdict *)one)->method;
    uintptr_t other_method = (uintptr_t)((const struct verdict *)other)->method;
    return (one_method > other_method) - (one_method < other_method);
}

/* A JIT's second attempt at a method must not know what its first one found. */
static bool holds(const struct verdict *verdict)
{
    return verdict->serial == current->serial ? verdict->turn == current->turn : !forgets_verdicts;
}

static uint32_t get_attributes(void *runtime, void *method)
{
    get_attributes_fn *real;
    *(void **)&real = current->real_functions[get_slot];
    uint32_t attributes = real(runtime, method);
    pthread_mutex_lock(&lock);
    struct verdict **found =
        tfind(&(struct verdict){.method = method}, current->verdicts, compare_verdicts);
    bool is_unfit = found && holds(*found);
    pthread_mutex_unlock(&lock);
    return is_unfit ? (attributes | DONT_INLINE) & ~FORCE_INLINE : attributes;
}

static void add_verdict(void *method)
{
    struct verdict *fresh = malloc(sizeof *fresh);
    if (!fresh)
        abort();
    *fresh = (struct verdict){method, current->serial, current->turn};
    pthread_mutex_lock(&lock);
    struct verdict **found = tsearch(fresh, current->verdicts, compare_verdicts);
    if (!found)
        abort();
    if (*found != fresh) {
        if (!holds(*found))
            **found = *fresh;
        free(fresh);
    }
    pthread_mutex_unlock(&lock);
}

/* The other attributes say that the JIT switched to another tier, which only the code that runs
 * may tell the runtime. */
static void set_attributes(void *runtime, void *method, unsigned attributes)
{
    if (attributes & BAD_INLINEE)
        add_verdict(method);
    set_attributes_fn *real;
    *(void **)&real = current->real_functions[get_slot + 1];
    if (current->will_run && attributes & ~BAD_INLINEE)
        real(runtime, method, attributes & ~BAD_INLINEE);
}

/* Whether own_table is a copy of these functions. Every compile has the same ones. */
static bool copy_functions(void *const *functions)
{
    pthread_mutex_lock(&lock);
    if (!copied_functions) {
        copied_functions = functions;
        memcpy(own_table, functions - HEADER_WORDS, sizeof own_table);
        get_attributes_fn *get = get_attributes;
        set_attributes_fn *set = set_attributes;
        memcpy(&own_table[HEADER_WORDS + get_slot], &get, sizeof get);
        memcpy(&own_table[HEADER_WORDS + get_slot + 1], &set, sizeof set);
    }
    bool is_copy = copied_functions == functions;
    pthread_mutex_unlock(&lock);
    return is_copy;
}

void inlining_begin(struct inlining_attempt *attempt)
{
    void *const **functions = attempt->runtime;
    attempt->real_functions = *functions;
    attempt->outer = current;
    current = attempt;
    if (get_slot && copy_functions(*functions))
        *functions = own_table + HEADER_WORDS;
}

void inlining_end(struct inlining_attempt *attempt)
{
    *(void *const **)attempt->runtime = attempt->real_functions;
    current = attempt->outer;
}
