#include "jit/engines/coreclr/shim/real_jit.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <locale.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <uchar.h>
#include <unistd.h>

#define NAME_MAX_BYTES 256

struct host {
    struct jit_host base; /* first, so that a pointer to it can be cast to the struct */
    const char *const *lists[2];
};

static void *allocate(struct jit_host *self __attribute__((unused)), size_t bytes)
{
    void *block = malloc(bytes);
    if (!block)
        abort();
    return block;
}

static void release(struct jit_host *self __attribute__((unused)), void *block)
{
    free(block);
}

/* Every name starts with two ASCII letters. */
static bool is_wide(const void *name)
{
    return ((const char *)name)[1] == '\0';
}

static const char *find_value(const struct host *host, const void *name)
{
    char narrow[NAME_MAX_BYTES];
    size_t length = 0;
    for (const char *at = name; *at && length < sizeof narrow; at += is_wide(name) ? 2 : 1)
        narrow[length++] = *at;
    for (size_t i = 0; i < sizeof host->lists / sizeof *host->lists; i++)
        for (const char *const *option = host->lists[i]; *option; option++)
            if (strncmp(*option, narrow, length) == 0 && (*option)[length] == '=')
                return *option + length + 1;
    return NULL;
}

static int get_number(struct jit_host *self, const void *name, int otherwise)
{
    const char *value = find_value((struct host *)self, name);
    if (!value)
        return otherwise;
    char *end;
    unsigned long number = strtoul(value, &end, 16);
    return end == value ? otherwise : (int)number;
}

static char16_t *to_utf16(const char *text)
{
    size_t left = strlen(text) + 1;
    char16_t *wide = calloc(left + 1, sizeof *wide);
    locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", NULL);
    if (!wide || !utf8)
        abort();
    locale_t before = uselocale(utf8);
    mbstate_t state = {0};
    const size_t second_of_pair = (size_t)-3;
    for (char16_t *out = wide;; out++) {
        size_t taken = mbrtoc16(out, text, left, &state);
        if (taken == second_of_pair)
            continue;
        if (taken == 0 || taken > left)
            break;
        text += taken;
        left -= taken;
    }
    uselocale(before);
    freelocale(utf8);
    return wide;
}

static const void *get_text(struct jit_host *self, const void *name)
{
    const char *value = find_value((struct host *)self, name);
    if (!value)
        return NULL;
    return is_wide(name) ? (void *)to_utf16(value) : strdup(value);
}

static void release_text(struct jit_host *self, const void *value)
{
    release(self, (void *)value);
}

static void *allocate_slab(struct jit_host *self, size_t bytes, size_t *actual_bytes)
{
    *actual_bytes = bytes;
    return allocate(self, bytes);
}

static void release_slab(struct jit_host *self, void *slab, size_t bytes __attribute__((unused)))
{
    release(self, slab);
}

static const struct jit_host_functions host_functions = {
    allocate, release, get_number, get_text, release_text, allocate_slab, release_slab,
};

/* A JIT keeps its settings in static variables, so a file that is loaded already needs a copy. The
 * copy stays open, since the loader knows it by its descriptor's path. */
static void *load_privately(const char *path)
{
    if (!dlopen(path, RTLD_NOW | RTLD_NOLOAD))
        return dlopen(path, RTLD_NOW);
    int file = open(path, O_RDONLY | O_CLOEXEC);
    int copy = memfd_create("jit", MFD_CLOEXEC);
    ssize_t copied = file >= 0 && copy >= 0 ? 1 : -1;
    while (copied > 0)
        copied = sendfile(copy, file, NULL, INT_MAX);
    if (copied < 0) {
        perror(path);
        return NULL;
    }
    close(file);
    char copy_path[PATH_MAX];
    snprintf(copy_path, sizeof copy_path, "/proc/self/fd/%d", copy);
    return dlopen(copy_path, RTLD_NOW);
}

struct jit_compiler *real_jit_load(const char *path, const char *const *settings,
                                   const char *const *options)
{
    void *library = load_privately(path);
    jit_startup_fn *startup = NULL;
    jit_get_fn *get = NULL;
    if (library) {
        *(void **)&startup = dlsym(library, "jitStartup");
        *(void **)&get = dlsym(library, "getJit");
    }
    if (!startup || !get) {
        const char *cause = dlerror();
        fprintf(stderr, "cannot load the JIT %s: %s\n", path, cause ? cause : "see above");
        return NULL;
    }
    struct host *host = allocate(NULL, sizeof *host);
    *host = (struct host){{&host_functions}, {settings, options}};
    startup(&host->base);
    struct jit_compiler *compiler = get();
    if (!compiler)
        fprintf(stderr, "the JIT %s did not start\n", path);
    return compiler;
}
