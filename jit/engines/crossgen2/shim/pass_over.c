/* The list of methods that the JIT must not see. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "jit/engines/crossgen2/shim/shim.h"

static char **lines;
static size_t line_count;

static int compare_lines(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static void add_line(char *line)
{
    static size_t room;
    if (line_count == room) {
        room = 2 * room + 1;
        char **more = reallocarray(lines, room, sizeof *lines);
        if (!more)
            shim_fail("cannot read the methods to pass over", strerror(errno));
        lines = more;
    }
    line[strcspn(line, "\n")] = '\0';
    lines[line_count++] = line;
}

static void read_lines(void)
{
    const char *path = getenv(SHIM_PASS_OVER);
    if (!path)
        return;
    FILE *file = fopen(path, "re");
    char *line = NULL;
    for (size_t room = 0; file && getline(&line, &room, file) > 0; line = NULL)
        add_line(line);
    free(line);
    if (!file || ferror(file) || fclose(file) != 0)
        shim_fail("cannot read the methods to pass over", strerror(errno));
    if (line_count > 0)
        qsort(lines, line_count, sizeof *lines, compare_lines);
}

bool pass_over_has(const char *repro)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_lines);
    return line_count > 0 && bsearch(&repro, lines, line_count, sizeof *lines, compare_lines);
}
