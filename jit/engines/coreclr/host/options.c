#include "jit/engines/coreclr/host/options.h"

#include <getopt.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: jitfarm-host --runtime DIR --release N --jit FILE [FLAG]... APP.dll [ARG]...\n"
    "Runs a .NET program with the given JITs, and prints their listings.\n"
    "  --runtime DIR     The folder of libcoreclr.so\n"
    "  --release N       Its major version\n"
    "  --jit FILE        A JIT; there may be two\n"
    "  --option K=V      An option of the JIT before it\n"
    "  --plain           Run the first JIT as it is, with no shim, listings or --option\n"
    "  --order DIGITS    The JITs that compile each method, from 0; the last one's code runs\n"
    "  --host-jit FILE   The JITs are for another target, and this one's code runs\n"
    "  --forget-inlining Keep no verdicts on inlinees from one method to the next\n"
    "  --list METHODS    The methods to list, as for JitDisasm (*)\n"
    "  --records FILE    Write listings there, with jitfarm's records between them\n"
    "  --assemblies PATH An assembly or a folder of them; the first of each name is used\n"
    "  --native DIR      A folder of native libraries\n"
    "  --setting K=V     A setting of the runtime, without DOTNET_\n"
    "  --property K=V    A property, as in runtimeconfig.json\n"
    "  --hook FILE       A startup hook\n"
    "  --folder DIR      The folder to run in";

static const struct option flags[] = {
    {"runtime", required_argument, NULL, 'r'},
    {"release", required_argument, NULL, 'R'},
    {"jit", required_argument, NULL, 'j'},
    {"option", required_argument, NULL, 'o'},
    {"order", required_argument, NULL, 'O'},
    {"host-jit", required_argument, NULL, 'h'},
    {"forget-inlining", no_argument, NULL, 'i'},
    {"list", required_argument, NULL, 'l'},
    {"records", required_argument, NULL, 'w'},
    {"assemblies", required_argument, NULL, 'a'},
    {"native", required_argument, NULL, 'n'},
    {"setting", required_argument, NULL, 's'},
    {"property", required_argument, NULL, 'p'},
    {"folder", required_argument, NULL, 'f'},
    {"hook", required_argument, NULL, 'k'},
    {"plain", no_argument, NULL, 'P'},
    {0},
};

char *format(const char *layout, ...)
{
    va_list arguments;
    va_start(arguments, layout);
    char *text;
    int length = vasprintf(&text, layout, arguments);
    va_end(arguments);
    if (length < 0)
        errx(HOST_FAILED, "out of memory");
    return text;
}

void list_add(struct list *list, const char *item)
{
    const char **items = reallocarray(list->items, list->count + 2, sizeof *items);
    if (!items)
        errx(HOST_FAILED, "out of memory");
    items[list->count] = item;
    items[list->count + 1] = NULL;
    *list = (struct list){items, list->count + (item != NULL)};
}

/* Links stay as they are, since the runtime looks for files beside the path that it is given. */
static char *absolute(const char *path)
{
    static char *current;
    if (!current && !(current = getcwd(NULL, 0)))
        err(HOST_FAILED, "cannot tell the current folder");
    return *path == '/' ? format("%s", path) : format("%s/%s", current, path);
}

static void take_flag(struct options *options, struct list jit_options[SHIM_JITS_MAX], int flag)
{
    struct shim_settings *shim = &options->shim;
    if (flag == 'r')
        options->runtime = absolute(optarg);
    else if (flag == 'R')
        shim->release = (unsigned)strtoul(optarg, NULL, 10);
    else if (flag == 'j' && shim->jit_count < SHIM_JITS_MAX)
        shim->jits[shim->jit_count++].path = absolute(optarg);
    else if (flag == 'o' && shim->jit_count > 0)
        list_add(&jit_options[shim->jit_count - 1], optarg);
    else if (flag == 'P')
        options->is_plain = true;
    else if (flag == 'O')
        shim->order = optarg;
    else if (flag == 'h')
        shim->host_jit = absolute(optarg);
    else if (flag == 'i')
        shim->forgets_inlining = true;
    else if (flag == 'l')
        shim->listed = optarg;
    else if (flag == 'w')
        shim->records_path = absolute(optarg);
    else if (flag == 'a')
        list_add(&options->assemblies, absolute(optarg));
    else if (flag == 'n')
        list_add(&options->native_folders, absolute(optarg));
    else if ((flag == 's' || flag == 'p') && strchr(optarg, '='))
        list_add(flag == 's' ? &options->settings : &options->properties, optarg);
    else if (flag == 'k')
        list_add(&options->properties, format("STARTUP_HOOKS=%s", absolute(optarg)));
    else if (flag == 'f')
        options->folder = absolute(optarg);
    else
        errx(HOST_FAILED, "%s", usage);
}

struct options options_read(int argc, char **argv)
{
    struct options options = {.shim = {.order = "0", .listed = "*"}};
    struct list jit_options[SHIM_JITS_MAX] = {0};
    for (int flag; (flag = getopt_long(argc, argv, "+", flags, NULL)) != -1;)
        take_flag(&options, jit_options, flag);
    const char *order = options.shim.order;
    if (!options.runtime || !options.shim.release || !options.shim.jit_count || optind == argc ||
        !*order || order[strspn(order, options.shim.jit_count > 1 ? "01" : "0")])
        errx(HOST_FAILED, "%s", usage);
    for (unsigned i = 0; i < options.shim.jit_count; i++) {
        list_add(&jit_options[i], NULL);
        options.shim.jits[i].options = jit_options[i].items;
    }
    options.command = argv + optind;
    options.command[0] = absolute(options.command[0]);
    return options;
}
