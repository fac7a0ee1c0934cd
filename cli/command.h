/* A subcommand. cli/commands/NAME.c defines `const struct command command_NAME`. */
#pragma once

#include "base/error.h"

/* Exit statuses. The codes of enum error_code are exit statuses too. */
enum {
    EXIT_OK = 0,
    EXIT_FINDING = 1, /* a JIT failed, or a gate was crossed */
};

struct command {
    const char *name;
    const char *operands; /* for the usage line: "COLLECTION..." */
    const char *summary;  /* one line */
    const char *example;
    /* argv[0] is the command's name. Returns the exit status; if it sets *error instead, that
     * is printed and decides the status. */
    int (*run)(int argc, char **argv, GError **error);
};

/* Parses the flags of `tables`, a NULL-terminated list, and handles --help. Returns the operands.
 * Take every string as G_OPTION_ARG_FILENAME, which leaves its bytes alone in any locale. */
GStrv command_parse(const struct command *command, char **argv, const GOptionEntry *const *tables,
                    GError **error);
/* The same for a command that takes no operands. */
bool command_parse_flags(const struct command *command, char **argv,
                         const GOptionEntry *const *tables, GError **error);

/* The --state flag, which stores into *state. */
GOptionEntry command_state_flag(char **state);
/* The absolute state folder: the flag's, else $JITFARM_STATE, else ~/.local/state/jitfarm. */
char *command_state_folder(const char *flag);
/* The same, for a command that makes no sense on a folder that has no database yet. */
char *command_used_state_folder(const char *flag, GError **error);

#define FLAG_TEXT(name, into, operand, help)                                                       \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_FILENAME, into, help, operand                                     \
    }
#define FLAG_LIST(name, into, operand, help)                                                       \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, into, help, operand                               \
    }
#define FLAG_SWITCH(name, into, help)                                                              \
    {                                                                                              \
        name, 0, 0, G_OPTION_ARG_NONE, into, help, NULL                                            \
    }

/* Frees the strings and lists that a table's flags have stored. */
void command_free_flags(const GOptionEntry *entries);

/* Reads a whole number from 1 to `most`. Leaves *count alone if `text` is NULL. */
bool command_read_count(const char *what, const char *text, unsigned most, unsigned *count,
                        GError **error);
/* The same, from 0. */
bool command_read_amount(const char *what, const char *text, unsigned most, unsigned *count,
                         GError **error);
/* A run's number; 0, which means the latest, if `text` is NULL or "latest". */
bool command_read_run(const char *text, int64_t *id, GError **error);

/* Whether standard output is a terminal that takes colour. */
bool command_wants_colour(void);
