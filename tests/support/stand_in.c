#include "tests/support/stand_in.h"

#include <stdio.h>
#include <sys/stat.h>

#include "base/files.h"
#include "jit/engines/superpmi/mch.h"
#include "jit/engines/superpmi/superpmi.h"
#include "jit/model/row.h"
#include "tests/support/stand_in_jit.h"

#define ID_OFFSET 11 /* the heads of the record and of its first packet */
#define EXIT_JIT_NOT_LOADED 254
#define EXIT_GENERAL_FAILURE 255

struct replay {
    unsigned release;
    bool compares, writes_sizes;
    const char *program, *jit_paths[SIDE_COUNT], *input, *details_path, *log_path;
    GPtrArray *options[SIDE_COUNT], *forced[SIDE_COUNT];
    struct stand_in_jit *jits[SIDE_COUNT];
    FILE *sizes, *details;
    unsigned loaded, errors, misses, failed, diffs;
};

static void append_length(GString *out, uint32_t length)
{
    uint32_t stored = GUINT32_TO_LE(length);
    g_string_append_len(out, (const char *)&stored, sizeof stored);
}

void stand_in_append_record(GString *collection, uint32_t id, uint32_t padding_bytes)
{
    uint32_t packet_bytes = sizeof id + padding_bytes;
    g_string_append(collection, "mc");
    append_length(collection, 5 + packet_bytes + 1);
    g_string_append_c(collection, 1);
    append_length(collection, packet_bytes);
    append_length(collection, id);
    g_string_set_size(collection, collection->len + padding_bytes);
    memset(collection->str + collection->len - padding_bytes, 0, padding_bytes);
    g_string_append(collection, "B42");
}

static bool refuse(const char *format, const char *word)
{
    fputs("ERROR: ", stderr);
    fprintf(stderr, "%s%s%s\n", format, word ? word : "", word ? "' passed as argument." : "");
    puts("SuperPMI is a JIT compiler testing tool.");
    return false;
}

/* Takes a flag that has a value, and moves *argv to the last word of that. */
static bool parse_valued(struct replay *replay, char ***argv)
{
    const char *flag = (*argv)[0];
    const char *value = *++*argv;
    if (!value)
        return refuse("Unknown switch '", flag);
    if (g_str_equal(flag, "-jitoption") || g_str_equal(flag, "-jit2option")) {
        enum side side = g_str_equal(flag, "-jit2option") ? SIDE_DIFF : SIDE_BASE;
        bool forced = g_str_equal(value, "force") && (*argv)[1];
        *argv += forced;
        g_ptr_array_add(forced ? replay->forced[side] : replay->options[side], **argv);
    } else if (g_str_equal(flag, "-details") && replay->release >= 9) {
        replay->details_path = value;
    } else if (g_str_equal(flag, "-w")) {
        replay->log_path = value;
    } else if (g_str_equal(flag, "-e") && g_str_equal(value, "na")) {
        replay->writes_sizes = true;
    } else if (g_str_equal(flag, "-target")) {
        if (replay->release < 8 && !g_str_equal(value, "arm64"))
            return refuse("Illegal target architecture specified with -target (only arm64 is "
                          "supported on x64 host).",
                          NULL);
    } else if (!g_str_equal(flag, "-v")) {
        return refuse("Unknown switch '", flag);
    }
    return true;
}

static bool parse(struct replay *replay, char **argv)
{
    for (argv++; *argv; argv++) {
        if (g_str_equal(*argv, "-a"))
            replay->compares = true;
        else if (g_str_has_suffix(*argv, ".so"))
            replay->jit_paths[replay->jit_paths[SIDE_BASE] != NULL] = *argv;
        else if (mch_is_named(*argv))
            replay->input = *argv;
        else if (!parse_valued(replay, &argv))
            return false;
    }
    return (replay->input && replay->jit_paths[replay->compares]) ||
           refuse("Missing name of a Jit or an input file.", NULL);
}

/* The loader gives one file one copy of its settings, under whatever names. */
static bool is_one_file(const char *const paths[SIDE_COUNT])
{
    struct stat base, diff;
    return stat(paths[SIDE_BASE], &base) == 0 && stat(paths[SIDE_DIFF], &diff) == 0 &&
           base.st_dev == diff.st_dev && base.st_ino == diff.st_ino;
}

static void log_verbose(const struct replay *replay, const char *message)
{
    FILE *log = replay->log_path ? fopen(replay->log_path, "ae") : NULL;
    if (log) {
        fprintf(log, " - main [superpmi.cpp:1] - VERBOSE - %s\r\n", message);
        (void)fclose(log);
    }
}

static bool load_jits(struct replay *replay)
{
    log_verbose(replay, "Using jit(libclrjit.so) with input (batch.mch)");
    bool shared = replay->compares && is_one_file(replay->jit_paths);
    for (enum side side = SIDE_BASE; side <= (replay->compares ? SIDE_DIFF : SIDE_BASE); side++) {
        enum side settings = shared ? SIDE_DIFF : side;
        replay->jits[side] = stand_in_jit_load(replay->jit_paths[side], replay->options[settings],
                                               replay->forced[settings], replay->release);
        if (replay->jits[side] && !stand_in_jit_option(replay->jits[side], "WrongVersion")) {
            log_verbose(replay, "Jit startup took 1.000000ms");
            continue;
        }
        fprintf(stderr, "ERROR: %s\nERROR: Startup of JIT(%s) failed -2147467259\n",
                replay->jits[side] ? "Jit Compiler has wrong version identifier"
                                   : "LoadLibrary failed (0x0000007e)",
                replay->jit_paths[side]);
        return false;
    }
    return true;
}

static bool load_disassembler(const struct replay *replay)
{
    g_autofree char *folder = g_path_get_dirname(replay->program);
    g_autofree char *path = g_build_filename(folder, SUPERPMI_DISASSEMBLER, NULL);
    if (!replay->compares || files_is_plain(path))
        return true;
    fputs("ERROR: LoadLibrary(" SUPERPMI_DISASSEMBLER ") failed (0x0000007e)\n", stderr);
    return false;
}

/* With two JITs, each of these comes twice. Release 10 has the size among the JIT's counters. */
static void write_details_header(const struct replay *replay)
{
    static const char *const of_9[] = {"Size", "Instructions", "LoopsCloned", "PerfScore"};
    static const char *const of_10[] = {"Instructions", "ActualCodeBytes", "LoopsCloned",
                                        "PerfScore"};
    fprintf(replay->details, "Context,Context size,Method full name,Tier name,%s",
            replay->compares ? "Base result,Diff result,MinOpts,Has diff" : "Result,MinOpts");
    for (size_t i = 0; i < G_N_ELEMENTS(of_9); i++) {
        const char *name = replay->release == 9 ? of_9[i] : of_10[i];
        if (!replay->compares) {
            fprintf(replay->details, ",%s", name);
            continue;
        }
        g_autofree char *lower = g_ascii_strdown(name, -1);
        if (g_str_equal(lower, "size") || g_str_equal(lower, "instructions"))
            name = lower;
        fprintf(replay->details, ",Base %s,Diff %s", name, name);
    }
    fputc('\n', replay->details);
}

static void open_tables(struct replay *replay)
{
    g_autofree char *sizes_path = g_strconcat(replay->input, ".stats", NULL);
    replay->sizes = replay->writes_sizes ? fopen(sizes_path, "we") : NULL;
    if (replay->sizes && replay->release < 10)
        setvbuf(replay->sizes, NULL, _IONBF, 0);
    if (replay->sizes)
        fputs("METHOD_NUMBER,ASM_CODE_SIZE\n", replay->sizes);
    replay->details = replay->details_path ? fopen(replay->details_path, "we") : NULL;
}

static void log_failure(struct replay *replay, enum side side, enum stand_in_result result,
                        unsigned number, const struct stand_in_code *code)
{
    if (result == STAND_IN_MISS) {
        printf("MISSING: Method context %u failed to replay: SuperPMI assertion 'index != -1' "
               "failed (\"Didn't find Item (in Get)\")\n",
               number);
        return;
    }
    if (result == STAND_IN_ASSERT && replay->release >= 8)
        printf("ISSUE: <ASSERT> #%u /src/jit/lower.cpp (42) - Assertion failed 'node != nullptr' "
               "in '%s' during 'Lowering' (IL size 8; hash 0x0badf00d; FullOpts)\n\n",
               number, code->method);
    else if (result == STAND_IN_ASSERT)
        printf("ISSUE: <ASSERT> /src/jit/lower.cpp (42) - Assertion failed 'node != nullptr' in "
               "'%s' (IL size 8)\n\n",
               code->method);
    if (result == STAND_IN_ASSERT)
        fputs("ERROR: Exception thrown: DebugBreak or AV Exception 123\n", stderr);
    if (result == STAND_IN_CAUGHT_FAULT)
        fputs("ERROR: Unexpected exception c0000005 was thrown.\n", stderr);
    const char *by = !replay->compares ? "" : side == SIDE_BASE ? " by JIT1" : " by JIT2";
    if (replay->release >= 8)
        fprintf(stderr, "ERROR: Method %u of size 8 failed to load and compile correctly%s (%s).\n",
                number, by, replay->jit_paths[side]);
    else
        fprintf(stderr, "ERROR: main method %u of size 8 failed to load and compile correctly.\n",
                number);
    replay->errors++;
}

static const char *result_name(enum stand_in_result result)
{
    return result == STAND_IN_SUCCESS ? "Success" : result == STAND_IN_MISS ? "Miss" : "Error";
}

static void write_details(const struct replay *replay, const struct mch_record *record,
                          const enum stand_in_result *results, const struct stand_in_code *codes,
                          bool differs)
{
    FILE *out = replay->details;
    unsigned sides = 1 + replay->compares;
    fprintf(out, "%u,%zu,\"%s\",%s", record->number, record->bytes.length - 8, codes->method,
            codes->minopts ? "Tier0" : "FullOpts");
    for (unsigned side = 0; side < sides; side++)
        fprintf(out, ",%s", result_name(results[side]));
    fputs(codes->minopts ? ",True" : ",False", out);
    if (replay->compares)
        fputs(differs ? ",True" : ",False", out);
    /* As if under an instruction counter, which sees a thousand for each byte of code. */
    unsigned per_byte = g_getenv("STAND_IN_COUNTER") ? 1000 : 0;
    for (unsigned side = 0; side < sides; side++)
        fprintf(out, ",%u", codes[side].bytes * (replay->release == 9 ? 1 : per_byte));
    for (unsigned side = 0; side < sides; side++)
        fprintf(out, ",%u", codes[side].bytes * (replay->release == 9 ? per_byte : 1));
    for (unsigned side = 0; side < sides; side++)
        fprintf(out, ",%u", codes[side].loops_cloned);
    for (unsigned side = 0; side < sides; side++)
        fprintf(out, ",%u.250000", codes[side].instructions);
    fputc('\n', out);
}

static bool replay_record(const struct mch_record *record, void *data, GError **error G_GNUC_UNUSED)
{
    struct replay *replay = data;
    uint32_t id = 0;
    if (record->bytes.length >= ID_OFFSET + sizeof id)
        memcpy(&id, record->bytes.data + ID_OFFSET, sizeof id);
    enum stand_in_result results[SIDE_COUNT] = {0};
    struct stand_in_code codes[SIDE_COUNT] = {0};
    FOR_EACH_SIDE (side) {
        if (replay->jits[side])
            results[side] = stand_in_jit_compile(replay->jits[side], id, &codes[side]);
        if (results[side] != STAND_IN_SUCCESS)
            log_failure(replay, side, results[side], record->number, &codes[side]);
    }
    bool compiled = results[0] == STAND_IN_SUCCESS && results[1] == STAND_IN_SUCCESS;
    bool differs = compiled && replay->compares &&
                   (codes[0].bytes != codes[1].bytes || codes[0].constant != codes[1].constant ||
                    codes[0].other_data != codes[1].other_data);
    if (differs)
        printf("ISSUE: <ASM_DIFF> main method %u of size 8 differs\n", record->number);
    if (compiled && replay->sizes)
        fprintf(replay->sizes, "%u,%u\n", record->number, codes[replay->compares].bytes);
    if (replay->details)
        write_details(replay, record, results, codes, differs);
    replay->loaded++;
    replay->failed += !compiled;
    replay->misses += results[0] == STAND_IN_MISS || results[1] == STAND_IN_MISS;
    replay->diffs += differs;
    return true;
}

static int run(struct replay *replay, char **argv)
{
    if (!parse(replay, argv))
        return EXIT_GENERAL_FAILURE;
    open_tables(replay);
    if (!load_disassembler(replay))
        return EXIT_GENERAL_FAILURE;
    if (replay->details)
        write_details_header(replay);
    if (!load_jits(replay))
        return EXIT_JIT_NOT_LOADED;
    if (!mch_read(replay->input, replay_record, replay, ERROR_NOT_NEEDED)) {
        fprintf(stderr, "ERROR: Method %u is of low integrity.\n", replay->loaded);
        return EXIT_GENERAL_FAILURE;
    }
    printf("Loaded %u  Jitted %u  FailedCompile %u Excluded 0", replay->loaded, replay->loaded,
           replay->failed);
    if (replay->release >= 8)
        printf(" Missing %u", replay->misses);
    if (replay->compares)
        printf(" Diffs %u", replay->diffs);
    putchar('\n');
    return replay->errors ? 1 : replay->diffs ? 2 : replay->misses ? 3 : 0;
}

int stand_in_main(char **argv, unsigned release)
{
    struct replay replay = {.release = release, .program = argv[0]};
    FOR_EACH_SIDE (side) {
        replay.options[side] = g_ptr_array_new();
        replay.forced[side] = g_ptr_array_new();
    }
    int status = run(&replay, argv);
    g_clear_pointer(&replay.sizes, fclose);
    g_clear_pointer(&replay.details, fclose);
    FOR_EACH_SIDE (side) {
        g_ptr_array_unref(replay.options[side]);
        g_ptr_array_unref(replay.forced[side]);
        stand_in_jit_free(replay.jits[side]);
    }
    return status;
}
