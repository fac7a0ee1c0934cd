#include "cli/analyze/flags.h"

#include "dashboards/markdown/report_markdown.h"
#include "jit/normal/listing_diff.h"

#define DEFAULT_COUNT 20
#define DEFAULT_CONTEXT_LINES 3

#define TEXT(name, letter, target, description, argument)                                          \
    {                                                                                              \
        name, letter, 0, G_OPTION_ARG_FILENAME, &flags->target, description, argument              \
    }
#define SWITCH(name, letter, target, description)                                                  \
    {                                                                                              \
        name, letter, 0, G_OPTION_ARG_NONE, &flags->target, description, NULL                      \
    }

static const GOptionEntry *find_flag(const GOptionEntry *entries, const char *word, size_t length)
{
    for (; entries->long_name; entries++) {
        g_autofree char *name = g_strconcat("--", entries->long_name, NULL);
        if ((length == 2 && word[0] == '-' && word[1] == entries->short_name) ||
            text_equals((struct text){word, length}, name))
            return entries;
    }
    return NULL;
}

/* jit-analyze also takes "--base:PATH", "-c=5", "-c5", and "true" or "false" after a switch. */
static GStrv in_our_syntax(char **argv, const GOptionEntry *entries)
{
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_add(words, *argv++);
    while (*argv) {
        const char *word = *argv++;
        bool is_letter = word[0] == '-' && g_ascii_isalpha(word[1]);
        size_t length = is_letter ? 2 : strcspn(word, ":=");
        const GOptionEntry *flag = find_flag(entries, word, length);
        const char *value =
            word[length] ? word + length + (strchr(":=", word[length]) != NULL) : NULL;
        bool is_switch = flag && flag->arg == G_OPTION_ARG_NONE;
        if (is_switch && value == word + length) /* several letters in one word */
            flag = NULL;
        if (flag && !value && *argv &&
            (!is_switch || !g_ascii_strcasecmp(*argv, "true") ||
             !g_ascii_strcasecmp(*argv, "false")))
            value = *argv++;
        if (is_switch && value && !g_ascii_strcasecmp(value, "false"))
            continue;
        g_autofree char *ours = !flag ? g_strdup(word)
                                : is_switch || !value
                                    ? g_strconcat("--", flag->long_name, NULL)
                                    : g_strconcat("--", flag->long_name, "=", value, NULL);
        g_strv_builder_add(words, ours);
    }
    return g_strv_builder_end(words);
}

static bool read_words(struct analyze_flags *flags, const struct command *command, char **argv,
                       GError **error)
{
    const GOptionEntry entries[] = {
        TEXT("base", 'b', base, "The base's file or folder; - for standard input", "PATH"),
        TEXT("diff", 'd', diff, "The diff's file or folder; - for standard input", "PATH"),
        SWITCH("recursive", 'r', recursive, "Look in subfolders too"),
        TEXT("file-extension", 0, extension, "The extension of a folder's listings (.dasm)", "EXT"),
        TEXT("filter", 0, filter, "Take only the files whose names match", "GLOB"),
        SWITCH("concat-files", 0, concatenate, "Treat each folder's files as one"),
        {"metrics", 'm', 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->metric_names,
         "CodeSize (the default), PerfScore, SpillCount and nine more; repeatable", "NAME"},
        {"count", 'c', 0, G_OPTION_ARG_INT, &flags->count, "The most lines in a list (20)", "N"},
        TEXT("note", 0, note, "A line to print above each summary", "TEXT"),
        SWITCH("warn", 'w', warn, "List the files and methods that one side lacks"),
        SWITCH("no-reconcile", 0, no_reconcile, "Leave one-sided methods out of the totals"),
        SWITCH("skip-text-diff", 0, skip_text_diff, "Do not list changes that move no metric"),
        SWITCH("is-diffs-only", 0, is_diffs_only, "The files hold only contexts with diffs"),
        SWITCH("is-subset-of-diffs", 0, is_subset_of_diffs,
               "The files hold only some of the diffs"),
        TEXT("override-total-base-metric", 0, override_base, "Print this as the base's total", "X"),
        TEXT("override-total-diff-metric", 0, override_diff, "Print this as the diff's total", "X"),
        SWITCH("retain-only-top-files", 0, retain_only_top_files,
               "Delete the files that are in no top list"),
        TEXT("md", 0, md, "Write the summary as Markdown", "FILE"),
        TEXT("tsv", 0, tsv, "Write the methods that moved, with all metrics", "FILE"),
        TEXT("json", 0, json, "Write the files and methods that moved", "FILE"),
        TEXT("csv", 0, csv, "Write a row for every context", "FILE"),
        TEXT("out", 0, out, "Write the report files of 'jitfarm diff'", "DIR"),
        {"comment-bytes", 0, 0, G_OPTION_ARG_INT, &flags->comment_bytes,
         "The size limit for comment.md (GitHub's limit)", "N"},
        SWITCH("no-mask", 0, no_mask, "Count a changed address as changed code"),
        SWITCH("memory", 0, memory, "Compare JitMemStats, or say why it cannot"),
        SWITCH("show", 0, show, "Print the normalised diffs, and no summary"),
        TEXT("method", 0, method, "Show only the methods whose names contain this", "TEXT"),
        SWITCH("comments", 0, comments, "Show comments too"),
        SWITCH("gc", 0, gc, "Show GC information too"),
        {"unified", 'U', 0, G_OPTION_ARG_INT, &flags->context_lines,
         "Show this many lines around a change (3)", "N"},
        {0},
    };
    g_auto(GStrv) words = in_our_syntax(argv, entries);
    g_auto(GStrv) operands =
        command_parse(command, words, (const GOptionEntry *[]){entries, NULL}, error);
    if (!operands)
        return false;
    if (g_strv_length(operands) == SIDE_COUNT && !flags->base && !flags->diff) {
        flags->base = g_strdup(operands[SIDE_BASE]);
        flags->diff = g_strdup(operands[SIDE_DIFF]);
    } else if (*operands) {
        return error_input(error,
                           "'%s' follows no flag; give --base PATH and --diff PATH, and "
                           "--metrics once for each metric",
                           *operands);
    }
    return true;
}

static bool read_metrics(struct analyze_flags *flags, GError **error)
{
    g_autofree char *all =
        flags->metric_names ? g_strjoinv(",", flags->metric_names) : g_strdup("CodeSize");
    g_auto(GStrv) names = g_strsplit(*all ? all : " ", ",", -1);
    for (char **name = names; *name; name++) {
        const struct named_metric *metric = named_metric_find(g_strstrip(*name), error);
        if (!metric)
            return false;
        g_ptr_array_add(flags->metrics, (void *)metric);
        flags->spec.estimate |= named_metric_can_be_estimated(metric);
    }
    return true;
}

static bool read_override(const struct analyze_flags *flags, struct pair *override, GError **error)
{
    if (!flags->override_base && !flags->override_diff)
        return true;
    override->known = flags->override_base && flags->override_diff &&
                      fixed_parse(text_of(flags->override_base), &override->base) &&
                      fixed_parse(text_of(flags->override_diff), &override->diff) &&
                      ABS(override->base) <= FIXED_FIGURE_MAX &&
                      ABS(override->diff) <= FIXED_FIGURE_MAX;
    return override->known ||
           error_input(error, "give both --override-total-base-metric and "
                              "--override-total-diff-metric, as numbers like 1234.5");
}

bool analyze_flags_parse(struct analyze_flags *flags, const struct command *command, char **argv,
                         GError **error)
{
    *flags = (struct analyze_flags){.count = DEFAULT_COUNT,
                                    .context_lines = DEFAULT_CONTEXT_LINES,
                                    .comment_bytes = COMMENT_MAX_BYTES,
                                    .metrics = g_ptr_array_new()};
    if (!read_words(flags, command, argv, error))
        return false;
    if (!flags->base || !flags->diff)
        return error_input(error,
                           "give --base PATH and --diff PATH, each a file or a folder of listings");
    if (flags->count < 0 || flags->context_lines < 0 || flags->comment_bytes < 0)
        return error_input(error, "--count, --unified and --comment-bytes cannot be negative");
    if (!flags->show && (flags->method || flags->comments || flags->gc))
        return error_input(error, "--method, --comments and --gc go with --show");
    if (flags->show && (flags->md || flags->tsv || flags->json || flags->csv || flags->out ||
                        flags->retain_only_top_files))
        return error_input(error,
                           "--show only prints; run again without it to write or delete files");

    flags->pattern = g_strconcat(flags->filter ? flags->filter : "*",
                                 flags->extension ? flags->extension : ".dasm", NULL);
    flags->view = (flags->comments ? VIEW_COMMENTS : 0) | (flags->gc ? VIEW_GC : 0) |
                  (flags->no_mask ? VIEW_ADDRESSES : 0);
    flags->spec = (struct analysis_spec){
        .paths = {flags->base, flags->diff},
        .pattern = flags->pattern,
        .recursive = flags->recursive,
        .concatenate = flags->concatenate,
        .mask_addresses = !flags->no_mask,
        .estimate = flags->csv || flags->out,
        .keep_memory_figures = flags->csv || flags->out,
        .keep_listings = flags->show || flags->out,
        .take_excerpts = flags->show,
    };
    flags->layout = (struct layout_options){
        .count = (unsigned)flags->count,
        .note = flags->note,
        .filter = flags->filter,
        .skip_text_diff = flags->skip_text_diff,
        .is_diffs_only = flags->is_diffs_only,
        .is_subset_of_diffs = flags->is_subset_of_diffs,
    };
    return read_metrics(flags, error) && read_override(flags, &flags->layout.override, error);
}

void analyze_flags_fini(struct analyze_flags *flags)
{
    char *texts[] = {flags->base,   flags->diff,          flags->extension,     flags->filter,
                     flags->note,   flags->override_base, flags->override_diff, flags->md,
                     flags->tsv,    flags->json,          flags->csv,           flags->out,
                     flags->method, flags->pattern};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(flags->metric_names);
    g_ptr_array_unref(flags->metrics);
}
