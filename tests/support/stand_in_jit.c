#include "tests/support/stand_in_jit.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/files.h"
#include "jit/engines/superpmi/context_list.h"

#define HANG_SECONDS 600

struct stand_in_jit {
    GHashTable *options;
    GHashTable *lists; /* those of the options that were parsed as lists */
    unsigned release;
    FILE *output;
    bool is_silenced; /* AltJit is set, but superpmi has not made it an altjit */
    bool faults;
    unsigned change_percent;
    unsigned compiled;
};

static void set_option(struct stand_in_jit *jit, struct text setting)
{
    const char *equals = text_find(setting, "=");
    if (!equals)
        return;
    size_t name_length = equals - setting.data;
    g_hash_table_insert(jit->options, g_strndup(setting.data, name_length),
                        g_strndup(equals + 1, setting.length - name_length - 1));
}

const char *stand_in_jit_option(const struct stand_in_jit *jit, const char *name)
{
    return g_hash_table_lookup(jit->options, name);
}

static void crash(void)
{
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
}

static void log_event(const struct stand_in_jit *jit, const char *option, const char *line)
{
    const char *path = stand_in_jit_option(jit, option);
    FILE *log = path ? fopen(path, "ae") : NULL;
    if (log) {
        fputs(line, log);
        (void)fclose(log);
    }
}

/* superpmi keeps the first value that an option is given. */
static void set_options(struct stand_in_jit *jit, const GPtrArray *options)
{
    for (unsigned i = options->len; i > 0; i--)
        set_option(jit, text_of(options->pdata[i - 1]));
}

static bool sets_altjit(const GPtrArray *options)
{
    for (unsigned i = 0; i < options->len; i++)
        if (g_str_has_prefix(options->pdata[i], "AltJit="))
            return true;
    return false;
}

struct stand_in_jit *stand_in_jit_load(const char *path, const GPtrArray *options,
                                       const GPtrArray *forced, unsigned release)
{
    struct text rest, line;
    g_autoptr(GMappedFile) file = files_map(path, &rest, ERROR_NOT_NEEDED);
    if (!file)
        return NULL;
    struct stand_in_jit *jit = g_new0(struct stand_in_jit, 1);
    jit->options = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    jit->lists =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)context_list_free);
    jit->release = release;
    jit->is_silenced = sets_altjit(options) && !sets_altjit(forced);
    while (text_next_line(&rest, &line))
        set_option(jit, line);
    set_options(jit, options);
    set_options(jit, forced);

    const char *output = stand_in_jit_option(jit, "JitStdOutFile");
    jit->output = output ? fopen(output, "ae") : stdout;
    if (!jit->output)
        abort();
    const char *stress = stand_in_jit_option(jit, "FaultStress");
    const char *percent = stand_in_jit_option(jit, "ChangePercent");
    jit->faults = !stress || g_strcmp0(stress, stand_in_jit_option(jit, "JitStressRegs")) == 0;
    jit->change_percent = percent ? strtoul(percent, NULL, 10) : 0;
    log_event(jit, "StartLog", "started\n");
    if (g_strcmp0(stand_in_jit_option(jit, "WrongVersion"), "2") == 0)
        crash();
    return jit;
}

void stand_in_jit_free(struct stand_in_jit *jit)
{
    if (!jit)
        return;
    if (jit->output != stdout)
        (void)fclose(jit->output);
    g_hash_table_unref(jit->lists);
    g_hash_table_unref(jit->options);
    g_free(jit);
}

static bool lists(struct stand_in_jit *jit, const char *name, uint32_t id)
{
    const char *spec = stand_in_jit_option(jit, name);
    if (!spec)
        return false;
    struct context_list *list = g_hash_table_lookup(jit->lists, name);
    if (!list && (list = context_list_parse(spec, ERROR_NOT_NEEDED)))
        g_hash_table_insert(jit->lists, (char *)name, list);
    return list && context_list_has(list, id);
}

static bool faults(struct stand_in_jit *jit, const char *name, uint32_t id)
{
    return jit->faults && lists(jit, name, id);
}

static unsigned count_adds(const struct stand_in_code *code)
{
    return code->instructions - 4 - code->loops_cloned;
}

/* Unchanged, it has 8 + 3 * (2 + id % 7) bytes, or 14 under EqualSizes. */
static void make_code(struct stand_in_jit *jit, uint32_t id, struct stand_in_code *code)
{
    bool changed = lists(jit, "Change", id) || (uint64_t)id * 37 % 100 < jit->change_percent;
    bool grows = changed && id % 2 == 1;
    unsigned short_instructions =
        2 + (stand_in_jit_option(jit, "EqualSizes") ? 0 : id % 7) + grows - (changed && !grows);
    *code = (struct stand_in_code){
        .minopts = id % 10 == 0,
        .bytes = 8 + 3 * short_instructions,
        .instructions = 4 + short_instructions,
        .spills = 1 + grows,
        .spill_weight = grows ? 50 : 400,
        .loops_cloned = grows,
        .constant = 0x12345678 + lists(jit, "ChangeConstant", id),
        .other_data = lists(jit, "ChangeData", id),
    };
    g_snprintf(code->method, sizeof code->method, "Sample.Type%u:Method%u(int,long):int", id % 97,
               id);
}

/* A Checked JIT of 10 writes to standard output directly, past what superpmi has in the buffer. */
G_GNUC_PRINTF(2, 3) static void say(const struct stand_in_jit *jit, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    if (jit->release < 10 || jit->output != stdout)
        fputs(text, jit->output);
    else if (!files_write_all(STDOUT_FILENO, text_of(text)))
        abort();
}

static void print_head(const struct stand_in_jit *jit, const struct stand_in_code *code)
{
    if (stand_in_jit_option(jit, "JitDump"))
        say(jit, "****** START compiling %s\nFinal cost %u\n", code->method, code->instructions);
    if (jit->release < 8 && stand_in_jit_option(jit, "JitLsraStats"))
        say(jit,
            "----------\nLSRA Stats : %s\n----------\nTotal Spill Count: %u    Weighted: %u\n"
            "Total ResolutionMov Count: 0    Weighted: 0\n\n",
            code->method, code->spills, code->spill_weight);
    const char *tier = jit->release < 8 ? "" : code->minopts ? " (Tier0)" : " (FullOpts)";
    const char *mode = !code->minopts      ? "optimized code"
                       : jit->release >= 8 ? "Tier0 code"
                                           : "compiler->opts.MinOpts() is true";
    say(jit,
        "; Assembly listing for method %s%s\n; Emitting BLENDED_CODE for X64 %swith AVX - Unix\n"
        "; %s\n\nG_M1_IG01:\n       push     rbp\n\nG_M1_IG02:\n       mov      eax, ",
        code->method, tier, jit->release >= 8 ? "" : "CPU ", mode);
}

static void print_rest(const struct stand_in_jit *jit, const struct stand_in_code *code)
{
    say(jit, "0x%X\n", code->constant);
    for (unsigned i = 0; i < count_adds(code); i++)
        say(jit, "       add      eax, %u\n", i + 2);
    if (code->loops_cloned)
        say(jit, "       mov      dword ptr [rbp-0x04], eax\n");
    say(jit,
        "\nG_M1_IG03:\n       pop      rbp\n       ret      \n\n"
        "; Total bytes of code %u, prolog size 1",
        code->bytes);
    if (jit->release >= 8) {
        say(jit, ", PerfScore %u.25, instruction count %u, allocated bytes for code %u",
            code->instructions, code->instructions, code->bytes);
        if (g_strcmp0(stand_in_jit_option(jit, "JitLsraStats"), "3") == 0)
            say(jit,
                ", SpillCount %u SpillCountWt %u.000000, CopyReg 0 CopyRegWt 0.000000, "
                "ResolutionMovs 1 ResolutionMovsWt 100.000000, SplitEdges 0 SplitEdgesWt "
                "0.000000",
                code->spills, code->spill_weight);
        say(jit, " (MethodHash=0badf00d) for method %s (%s)\n", code->method,
            code->minopts ? "Tier0" : "FullOpts");
    } else {
        say(jit, " for method %s\n", code->method);
    }
    say(jit, "; ============================================================\n");
    (void)fflush(jit->output);
    if (stand_in_jit_option(jit, "JitUnwindDump"))
        say(jit,
            "Unwind Info:\n  >> Start offset   : 0x000000 (not in unwind data)\n"
            "  >>   End offset   : 0x%06x (not in unwind data)\n",
            code->bytes);
}

static void die_if_told(struct stand_in_jit *jit, uint32_t id)
{
    bool is_first = jit->compiled++ == 0;
    if (faults(jit, "FaultSegv", id) || (!is_first && faults(jit, "FaultLaterSegv", id)))
        crash();
    if (faults(jit, "FaultHang", id))
        sleep(HANG_SECONDS);
}

enum stand_in_result stand_in_jit_compile(struct stand_in_jit *jit, uint32_t id,
                                          struct stand_in_code *code)
{
    make_code(jit, id, code);
    log_event(jit, "CompileLog", "compiled\n");
    die_if_told(jit, id);
    if (faults(jit, "FaultEarlyMiss", id))
        return STAND_IN_MISS;
    if (faults(jit, "FaultError", id))
        return STAND_IN_ERROR;
    if (faults(jit, "FaultCaughtSegv", id))
        return STAND_IN_CAUGHT_FAULT;
    if (faults(jit, "FaultNoCode", id)) {
        code->bytes = 0;
        return STAND_IN_SUCCESS;
    }

    bool prints = !jit->is_silenced &&
                  (stand_in_jit_option(jit, "JitDisasm") || stand_in_jit_option(jit, "JitDump"));
    if (prints)
        print_head(jit, code);
    if (faults(jit, "FaultMiss", id))
        return STAND_IN_MISS;
    if (faults(jit, "FaultAssert", id))
        return STAND_IN_ASSERT;
    if (prints)
        print_rest(jit, code);
    if (prints && faults(jit, "FaultTwice", id)) {
        print_head(jit, code);
        print_rest(jit, code);
    }
    if (faults(jit, "FaultLateMiss", id))
        return STAND_IN_MISS;
    return faults(jit, "FaultLateAssert", id) ? STAND_IN_ASSERT : STAND_IN_SUCCESS;
}
