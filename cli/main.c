#include <curl/curl.h>
#include <errno.h>
#include <locale.h>
#include <signal.h>
#include <sodium.h>
#include <stdio.h>

#include "cli/command.h"

#define COMMAND(name) extern const struct command command_##name;
#include "commands.inc"
#undef COMMAND

#define COMMAND(name) &command_##name,
static const struct command *const commands[] = {
#include "commands.inc"
    NULL,
};
#undef COMMAND

static void print_usage(FILE *out)
{
    fputs("Usage: jitfarm COMMAND [OPTION...]\n\n"
          "Compares the code that two .NET JITs generate.\n\nCommands:\n",
          out);
    for (const struct command *const *command = commands; *command; command++)
        fprintf(out, "  %-12s %s\n", (*command)->name, (*command)->summary);
    fputs("\n'jitfarm COMMAND --help' gives a command's flags and an example.\n", out);
}

static int run(const char *name, int argc, char **argv, GError **error)
{
    for (const struct command *const *command = commands; *command; command++)
        if (g_str_equal((*command)->name, name))
            return (*command)->run(argc, argv, error);
    return error_input(error, "there is no command '%s'; see 'jitfarm --help'", name);
}

int main(int argc, char **argv)
{
    /* Only the character set: numbers are read and written the same way everywhere. */
    setlocale(LC_CTYPE, "C.UTF-8");
    signal(SIGPIPE, SIG_IGN);

    g_autofree char *program = g_path_get_basename(argv[0]);
    bool is_jit_analyze = g_str_equal(program, "jit-analyze");
    if (!is_jit_analyze) {
        if (argc < 2) {
            print_usage(stderr);
            return ERROR_INPUT;
        }
        if (g_strv_contains((const char *const[]){"--help", "-h", "help", NULL}, argv[1])) {
            print_usage(stdout);
            return EXIT_OK;
        }
        if (g_str_equal(argv[1], "--version")) {
            puts("jitfarm " JITFARM_VERSION);
            return EXIT_OK;
        }
        argc--;
        argv++;
    }

    g_autoptr(GError) error = NULL;
    int status = EXIT_OK;
    if (sodium_init() < 0 || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK)
        error_system(&error, "cannot start libsodium and libcurl");
    else
        status = run(is_jit_analyze ? "analyze" : argv[0], argc, argv, &error);
    /* A closed pipe, as with `| head`, is not a failure. */
    if (!error && (fflush(stdout) != 0 || ferror(stdout)) && errno != EPIPE)
        error_errno(&error, "cannot write to standard output");
    if (!error)
        return status;
    fprintf(stderr, "jitfarm: %s\n", error->message);
    return error_code_of(error);
}
