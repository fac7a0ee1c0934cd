/* A .NET program that the workload starts must not look for the shim, or write to our files. The
 * runtime keeps its own copy of the environment, from which nothing can be removed. So this stands
 * in for the C library's execve(), with which the framework starts programs. */
#include <stdbool.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

/* It runs after vfork(), where nothing may be allocated. */
#define VARIABLES_MAX 4096

static bool is_private(const char *variable)
{
    static const char *const prefixes[] = {"DOTNET_JitName=", "DOTNET_AltJit", "DOTNET_PerfMap"};
    for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++)
        if (strncmp(variable, prefixes[i], strlen(prefixes[i])) == 0)
            return true;
    return false;
}

__attribute__((visibility("default"))) int execve(const char *path, char *const argv[],
                                                  char *const envp[])
{
    char *kept[VARIABLES_MAX + 1];
    size_t count = 0;
    char *const *next = envp;
    for (; next && *next && count < VARIABLES_MAX; next++)
        if (!is_private(*next))
            kept[count++] = *next;
    kept[count] = NULL;
    return (int)syscall(SYS_execve, path, argv, next && *next ? envp : kept);
}
