#include "jit/engines/crossgen2/crossgen2.h"

#include "jit/listing/listing_reader.h"

#define COMPLAINT_MAX_BYTES 600

struct tie {
    GArray *attempts;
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

GStrv crossgen2_argv(const struct crossgen2_command *command)
{
    g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
    if (g_str_has_suffix(command->program, ".dll"))
        g_strv_builder_add(argv, "dotnet");
    g_strv_builder_add_many(argv, command->program, command->assembly, "-o", command->image, NULL);
    for (GStrv folder = command->reference_folders; *folder; folder++) {
        g_autofree char *pattern = g_build_filename(*folder, "*.dll", NULL);
        g_strv_builder_add_many(argv, "-r", pattern, NULL);
    }
    /* With a second thread, the lines of two listings would be mixed. */
    g_strv_builder_add_many(argv, "--jitpath", command->jit, "--targetos", command->target->os,
                            "--targetarch", command->target->arch_name,
                            command->minopts ? "--Od" : "-O", "--parallelism", "1", NULL);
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

GArray *crossgen2_read_log(struct text log)
{
    GArray *attempts = g_array_new(FALSE, FALSE, sizeof(struct crossgen2_attempt));
    struct crossgen2_attempt attempt = {0};
    for (struct text line; text_next_line(&log, &line);) {
        if (take_prefix(&line, "Compiling ")) {
            attempt.method = line;
        } else if (take_prefix(&line, "Single method repro args:")) {
            attempt.repro = line;
            g_array_append_val(attempts, attempt);
        } else if (attempts->len > 0 && (take_prefix(&line, "Info: Method ") ||
                                         take_prefix(&line, "Warning: Method "))) {
            struct text reason = text_past(line, " was not compiled because");
            while (reason.length > 0 && strchr(": ", reason.data[0]))
                reason = text_after(reason, 1);
            if (reason.length > 0)
                g_array_index(attempts, struct crossgen2_attempt, attempts->len - 1).passed_over =
                    reason;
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
        if (attempt->passed_over.length == 0)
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

bool crossgen2_tie_listings(GArray *attempts, struct text listings, bool finished, GError **error)
{
    struct tie tie = {attempts, 0, listings};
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
