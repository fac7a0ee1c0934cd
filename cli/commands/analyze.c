#include <stdio.h>

#include "cli/analyze/diffs.h"
#include "cli/analyze/summaries.h"
#include "protocol/wire/message.h"

extern const struct command command_analyze;

static int run(int argc, char **argv, GError **error)
{
    if (argc == 2 && g_str_equal(argv[1], "--version")) {
        printf("jitfarm %s\n", message_release());
        return EXIT_OK;
    }
    struct analyze_flags flags;
    struct analysis *analysis = NULL;
    int status = EXIT_OK;
    if (analyze_flags_parse(&flags, &command_analyze, argv, error))
        analysis = analysis_run(&flags.spec, error);
    if (analysis && flags.show)
        analyze_print_diffs(analysis, &flags, error);
    else if (analysis)
        status = analyze_summarise(analysis, &flags, error);
    analysis_free(analysis);
    analyze_flags_fini(&flags);

    /* When invoked as jit-analyze, report an error as that tool does: scripts depend on it. */
    if (*error && g_str_has_suffix(argv[0], "jit-analyze")) {
        fprintf(stderr, "Error: %s\n", (*error)->message);
        g_clear_error(error);
        return EXIT_FAILURE;
    }
    return status;
}

const struct command command_analyze = {
    .name = "analyze",
    .operands = "",
    .summary = "Compare listings that already exist, as jit-analyze does",
    .example = "jitfarm analyze --base asm/base --diff asm/diff -r -m CodeSize -m PerfScore",
    .run = run,
};
