/* jitfarm-host starts a .NET runtime with the shim as its JIT, and runs a program. It does what
 * corerun does, and is needed because a release has no corerun and a Core_Root has no dotnet. */
#include <dlfcn.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "jit/engines/coreclr/host/layout.h"

/* From coreclrhost.h. Each returns an HRESULT. */
typedef int initialize_fn(const char *host, const char *name, int count, const char **keys,
                          const char **values, void **runtime, unsigned *domain);
typedef int execute_fn(void *runtime, unsigned domain, int argc, const char **argv,
                       const char *program, unsigned *status);
typedef int shut_down_fn(void *runtime, unsigned domain, int *status);
typedef int set_error_writer_fn(void (*write)(const char *line));

#define RECORDS_FILENO 3

static void add_setting(const char *setting)
{
    if (putenv(format("DOTNET_%s", setting)) != 0)
        err(HOST_FAILED, "cannot set %s", setting);
}

static void *find_function(const char *library, const char *name)
{
    void *loaded = dlopen(library, RTLD_NOW);
    void *function = loaded ? dlsym(loaded, name) : NULL;
    if (!function)
        errx(HOST_FAILED, "%s", dlerror());
    return function;
}

static char *join_paths(struct list paths)
{
    char *joined = NULL;
    size_t length;
    FILE *out = open_memstream(&joined, &length);
    for (size_t i = 0; out && i < paths.count; i++) {
        if (strchr(paths.items[i], ':'))
            errx(HOST_FAILED, "the runtime cannot use %s, since its path has a colon",
                 paths.items[i]);
        fprintf(out, "%s%s", i ? ":" : "", paths.items[i]);
    }
    if (!out || fclose(out) != 0)
        errx(HOST_FAILED, "out of memory");
    return joined;
}

static void add_properties(struct options *options, struct list assemblies, const char *runtime)
{
    const char *own_folder =
        options->folder ? options->folder : dirname(format("%s", options->command[0]));
    list_add(&options->native_folders, runtime);
    struct list *properties = &options->properties;
    list_add(properties, format("TRUSTED_PLATFORM_ASSEMBLIES=%s", join_paths(assemblies)));
    list_add(properties,
             format("NATIVE_DLL_SEARCH_DIRECTORIES=%s", join_paths(options->native_folders)));
    list_add(properties, format("APP_CONTEXT_BASE_DIRECTORY=%s/", own_folder));
    list_add(properties, format("PLATFORM_RESOURCE_ROOTS=%s/", own_folder));
}

static void print_error(const char *line)
{
    fprintf(stderr, "%s\n", line);
}

static int run(const struct options *options, const char *host, const char *coreclr)
{
    set_error_writer_fn *set_error_writer;
    initialize_fn *initialize;
    execute_fn *execute;
    shut_down_fn *shut_down;
    *(void **)&set_error_writer = find_function(coreclr, "coreclr_set_error_writer");
    *(void **)&initialize = find_function(coreclr, "coreclr_initialize");
    *(void **)&execute = find_function(coreclr, "coreclr_execute_assembly");
    *(void **)&shut_down = find_function(coreclr, "coreclr_shutdown_2");

    struct list keys = {0};
    struct list values = {0};
    for (size_t i = 0; i < options->properties.count; i++) {
        char *value = format("%s", options->properties.items[i]);
        list_add(&keys, strsep(&value, "="));
        list_add(&values, value);
    }
    void *runtime;
    unsigned domain;
    set_error_writer(print_error);
    int result =
        initialize(host, "jitfarm", (int)keys.count, keys.items, values.items, &runtime, &domain);
    if (result < 0)
        errx(HOST_FAILED, "the runtime did not start: error 0x%x", (unsigned)result);

    const char **arguments = (const char **)options->command + 1;
    int count = 0;
    while (arguments[count])
        count++;
    unsigned status = 0;
    result = execute(runtime, domain, count, arguments, options->command[0], &status);
    if (result < 0)
        errx(HOST_FAILED, "the runtime cannot run %s: error 0x%x", options->command[0],
             (unsigned)result);
    int last_status = (int)status;
    result = shut_down(runtime, domain, &last_status);
    if (result < 0)
        errx(HOST_FAILED, "the runtime did not shut down: error 0x%x", (unsigned)result);
    return last_status;
}

/* The program may be run in another folder. */
static void make_temporary_folder_absolute(void)
{
    const char *named = getenv("TMPDIR");
    const char *folder = named && *named ? realpath(named, NULL) : "/tmp";
    if (!folder || setenv("TMPDIR", folder, true) != 0)
        err(HOST_FAILED, "cannot use TMPDIR");
}

/* Returns its path. */
static const char *start_shim(const struct options *options, const char *host)
{
    const char *shim = format("%s/" SHIM_FILE, dirname(format("%s", host)));
    shim_start_fn *start;
    *(void **)&start = find_function(shim, SHIM_START);
    if (!start(&options->shim))
        errx(HOST_FAILED, "the program was not started");
    add_setting("JitName=" SHIM_FILE);
    add_setting("AltJitName=" SHIM_FILE);
    add_setting("AltJit=*");
    return shim;
}

int main(int argc, char **argv)
{
    static struct options options;
    options = options_read(argc, argv);
    const char *host = realpath("/proc/self/exe", NULL);
    if (!host)
        err(HOST_FAILED, "cannot find this program");
    make_temporary_folder_absolute();
    if (options.shim.records_path)
        fcntl(RECORDS_FILENO, F_SETFD, FD_CLOEXEC); /* if that is where they go */
    for (size_t i = 0; i < options.settings.count; i++)
        add_setting(options.settings.items[i]);

    struct list assemblies = layout_find_assemblies(&options);
    const char *runtime =
        options.is_plain
            ? layout_make_runtime(&options, assemblies, options.shim.jits[0].path, "libclrjit.so")
            : layout_make_runtime(&options, assemblies, start_shim(&options, host), SHIM_FILE);
    add_properties(&options, assemblies, runtime);
    if (options.folder && chdir(options.folder) != 0)
        err(HOST_FAILED, "cannot enter %s", options.folder);
    return run(&options, host, format("%s/libcoreclr.so", runtime));
}
