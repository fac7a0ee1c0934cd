#include "jit/engines/crossgen2/crossgen2.h"

#include "base/scan.h"
#include "jit/engines/common/helpers.h"
#include "jit/listing/listing_reader.h"

#define COMPLAINT_MAX_BYTES 600
#define SHIM_PATH WORKSPACE_HELPERS "/" SHIM_FILE

struct tie {
    GArray *attempts;
    unsigned thread;
    unsigned next;
    struct text listings;
};

static void add_option(GStrvBuilder *argv, const char *option)
{
    g_strv_builder_add_many(argv, "--codegenopt", option, NULL);
}

/* crossgen2 does not escape a quote in a name, so what it printed may not split into arguments.
 * Given whole, it is refused; left out, it would select every method of the assembly. */
static void add_selection(GStrvBuilder *argv, const char *repro)
{
    g_auto(GStrv) selection = NULL;
    if (g_shell_parse_argv(repro, NULL, &selection, ERROR_NOT_NEEDED))
        g_strv_builder_addv(argv, (const char **)selection);
    else
        g_strv_builder_add(argv, repro);
}

static void add_variable(GStrvBuilder *argv, const char *name, const char *value)
{
    g_autofree char *word = g_strconcat(name, "=", value, NULL);
    g_strv_builder_add(argv, word);
}

/* Through env, so that the sandbox's own programs do not load the shim. */
static void add_shim(GStrvBuilder *argv, const struct crossgen2_command *command)
{
    g_strv_builder_add(argv, "env");
    add_variable(argv, "LD_PRELOAD", SHIM_PATH);
    add_variable(argv, SHIM_JIT, command->jit);
    add_variable(argv, SHIM_LISTINGS, command->listing_file);
    if (command->shim->pass_over)
        add_variable(argv, SHIM_PASS_OVER, command->shim->pass_over);
}

GStrv crossgen2_argv(const struct crossgen2_command *command)
{
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    if (command->shim)
        add_shim(argv, command);
    if (g_str_has_suffix(command->program, ".dll"))
        g_strv_builder_add(argv, "dotnet");
    g_strv_builder_add_many(argv, command->program, command->assembly, "-o", command->image, NULL);
    for (GStrv folder = command->reference_folders; *folder; folder++) {
        g_autofree char *pattern = g_build_filename(*folder, "*.dll", NULL);
        g_strv_builder_add_many(argv, "-r", pattern, NULL);
    }
    /* Without the shim, a second thread would mix the lines of two listings. */
    g_autofree char *threads = g_strdup_printf("%u", command->shim ? command->shim->threads : 1);
    g_strv_builder_add_many(argv, "--jitpath", command->shim ? SHIM_PATH : command->jit,
                            "--targetos", command->target->os, "--targetarch",
                            command->target->arch_name, command->minopts ? "--Od" : "-O",
                            "--parallelism", threads, NULL);
    g_strv_builder_addv(argv, (const char **)command->arguments);

    if (command->writes_map)
        g_strv_builder_add(argv, "--mapcsv");
    if (!command->lists_nothing) {
        add_option(argv, "JitDisasm=*");
        add_option(argv, "JitDisasmWithCodeBytes=1");
    }
    for (GStrv option = command->options; *option; option++)
        add_option(argv, *option);
    if (command->listing_file) {
        g_autofree char *option = g_strconcat("JitStdOutFile=", command->listing_file, NULL);
        add_option(argv, option);
        g_strv_builder_add_many(argv, "--verbose", "--print-repro-instructions", NULL);
    }

    if (command->repro)
        add_selection(argv, command->repro);
    return g_strv_builder_end(argv);
}

static bool take_prefix(struct text *line, const char *prefix)
{
    if (!text_starts_with(*line, prefix))
        return false;
    *line = text_after(*line, strlen(prefix));
    return true;
}

/* What follows the first `marker`; empty if there is none. */
static struct text text_past(struct text text, const char *marker)
{
    const char *found = text_find(text, marker);
    return text_after(text, found ? (size_t)(found - text.data) + strlen(marker) : text.length);
}

/* What one thread has logged so far. */
struct thread_log {
    struct text method;
    unsigned attempts_end; /* one past the index of its last attempt; 0 if it has none */
};

static void read_reason(struct text line, struct crossgen2_attempt *attempt)
{
    struct text reason = text_past(line, " was not compiled because");
    while (reason.length > 0 && strchr(": ", reason.data[0]))
        reason = text_after(reason, 1);
    if (reason.length > 0)
        attempt->passed_over = reason;
}

GArray *crossgen2_read_log(struct text log, unsigned threads)
{
    GArray *attempts = g_array_new(FALSE, FALSE, sizeof(struct crossgen2_attempt));
    struct thread_log logs[SHIM_THREADS_MAX] = {0};
    unsigned thread = 0;
    for (struct text line; text_next_line(&log, &line);) {
        struct thread_log *own = &logs[thread];
        uint64_t number;
        if (take_prefix(&line, "Compiling ")) {
            own->method = line;
        } else if (take_prefix(&line, CROSSGEN2_REPRO_LINE)) {
            struct crossgen2_attempt attempt = {own->method, line, .thread = thread};
            own->attempts_end = g_array_append_val(attempts, attempt)->len;
        } else if (own->attempts_end > 0 && (take_prefix(&line, "Info: Method ") ||
                                             take_prefix(&line, "Warning: Method "))) {
            read_reason(line,
                        &g_array_index(attempts, struct crossgen2_attempt, own->attempts_end - 1));
        } else if (take_prefix(&line, SHIM_THREAD_LINE) && scan_integer(&line, 10, &number) &&
                   number < threads) {
            thread = (unsigned)number;
        }
    }
    return attempts;
}

/* Releases spell types differently in a header, but never the method's own name. */
bool crossgen2_is_named(const struct crossgen2_attempt *attempt, struct text jit_name)
{
    struct text name = text_past(attempt->repro, "--singlemethodname \"");
    size_t length = 0;
    while (length < name.length && g_ascii_isgraph(name.data[length]) && name.data[length] != '"')
        length++;
    return memmem(jit_name.data, jit_name.length, name.data, length);
}

static bool names_agree(const struct crossgen2_attempt *attempt, struct text listing)
{
    struct text rest = text_past(listing, "; Assembly listing for method ");
    struct text header;
    return text_next_line(&rest, &header) && crossgen2_is_named(attempt, header);
}

/* The next attempt that should have a listing, or NULL. */
static struct crossgen2_attempt *next_compiled(struct tie *tie)
{
    while (tie->next < tie->attempts->len) {
        struct crossgen2_attempt *attempt =
            &g_array_index(tie->attempts, struct crossgen2_attempt, tie->next++);
        if (attempt->thread == tie->thread && attempt->passed_over.length == 0)
            return attempt;
    }
    return NULL;
}

static bool tie_piece(const struct listing_piece *piece, void *data, GError **error)
{
    struct tie *tie = data;
    if (piece->state == LISTING_CUT)
        return true;
    struct crossgen2_attempt *attempt = next_compiled(tie);
    if (!attempt || !names_agree(attempt, piece->text))
        return error_input(error,
                           "the listing at line %" G_GUINT64_FORMAT
                           " is not of the method that the engine's log has there",
                           piece->line);
    attempt->listing = (struct text){tie->listings.data + piece->offset, piece->text.length};
    return true;
}

bool crossgen2_tie_listings(GArray *attempts, unsigned thread, struct text listings, bool finished,
                            GError **error)
{
    struct tie tie = {attempts, thread, 0, listings};
    struct listing_reader *reader = listing_reader_new(tie_piece, &tie);
    bool tied =
        listing_reader_feed(reader, listings, error) && listing_reader_finish(reader, error);
    listing_reader_free(reader);
    if (tied && finished && next_compiled(&tie))
        return error_input(error,
                           "the JIT printed fewer listings than the engine compiled methods");
    return tied;
}

char *crossgen2_complaint(struct text standard_error)
{
    struct text chosen = {0};
    for (struct text line; text_next_line(&standard_error, &line);) {
        if (text_find(line, "Assertion failed")) {
            chosen = line;
            break;
        }
        if (chosen.length == 0)
            chosen = line;
    }
    take_prefix(&chosen, "Error: ");
    if (chosen.length == 0)
        return NULL;
    return g_utf8_make_valid(chosen.data, (gssize)MIN(chosen.length, COMPLAINT_MAX_BYTES));
}
