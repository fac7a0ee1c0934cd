/* A copy of the real JIT for one thread, with a host that gives it a listing file of its own. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <uchar.h>
#include <unistd.h>

#include "jit/engines/crossgen2/shim/shim.h"

#define LISTING_SETTING "JitStdOutFile"
#define LISTING_PATH_MAX 256
/* A JIT asks for memory in multiples of this, and nearly always for just one. */
#define SLAB_BYTES 65536
#define SPARE_SLABS_MAX 256

struct copy_host {
    struct jit_host host; /* first, so that a pointer to it is a pointer to this */
    struct jit_host *real;
    char listings[LISTING_PATH_MAX];
    char16_t wide_listings[LISTING_PATH_MAX];
    /* crossgen2 would give these back to the system after each method, and fault them in again. */
    void *spare_slabs[SPARE_SLABS_MAX];
    unsigned spare_count;
};

static struct jit_host *real_of(struct jit_host *self)
{
    return ((struct copy_host *)self)->real;
}

static void *allocate(struct jit_host *self, size_t bytes)
{
    return real_of(self)->functions->allocate(real_of(self), bytes);
}

static void release(struct jit_host *self, void *block)
{
    real_of(self)->functions->release(real_of(self), block);
}

static int get_number(struct jit_host *self, const void *name, int otherwise)
{
    return real_of(self)->functions->get_number(real_of(self), name, otherwise);
}

static bool is_wide_listing_setting(const char *name)
{
    /* No setting's name has one letter, so a second byte of 0 means UTF-16. */
    if (name[0] == '\0' || name[1] != '\0')
        return false;
    size_t at = 0;
    while (at < strlen(LISTING_SETTING) && name[2 * at] == LISTING_SETTING[at])
        at++;
    return at == strlen(LISTING_SETTING) && name[2 * at] == '\0';
}

static const void *get_text(struct jit_host *self, const void *name)
{
    const struct copy_host *copy = (struct copy_host *)self;
    if (strcmp(name, LISTING_SETTING) == 0)
        return copy->listings;
    if (is_wide_listing_setting(name))
        return copy->wide_listings;
    return copy->real->functions->get_text(copy->real, name);
}

static void release_text(struct jit_host *self, const void *value)
{
    const struct copy_host *copy = (struct copy_host *)self;
    if (value != copy->listings && value != copy->wide_listings)
        copy->real->functions->release_text(copy->real, value);
}

static void *allocate_slab(struct jit_host *self, size_t bytes, size_t *actual_bytes)
{
    struct copy_host *copy = (struct copy_host *)self;
    if (bytes != SLAB_BYTES || copy->spare_count == 0)
        return copy->real->functions->allocate_slab(copy->real, bytes, actual_bytes);
    *actual_bytes = SLAB_BYTES;
    return copy->spare_slabs[--copy->spare_count];
}

static void release_slab(struct jit_host *self, void *slab, size_t actual_bytes)
{
    struct copy_host *copy = (struct copy_host *)self;
    if (actual_bytes == SLAB_BYTES && copy->spare_count < SPARE_SLABS_MAX)
        copy->spare_slabs[copy->spare_count++] = slab;
    else
        copy->real->functions->release_slab(copy->real, slab, actual_bytes);
}

static struct jit_host *host_for(unsigned thread, struct jit_host *real)
{
    static const struct jit_host_functions functions = {
        allocate, release, get_number, get_text, release_text, allocate_slab, release_slab};
    static struct copy_host hosts[SHIM_THREADS_MAX];
    struct copy_host *copy = &hosts[thread];
    copy->host.functions = &functions;
    copy->real = real;
    const char *path = shim_setting(SHIM_LISTINGS);
    if (thread == 0)
        snprintf(copy->listings, sizeof copy->listings, "%s", path);
    else
        snprintf(copy->listings, sizeof copy->listings, "%s.%u", path, thread);
    for (size_t i = 0; copy->listings[i]; i++)
        copy->wide_listings[i] = (unsigned char)copy->listings[i];
    return &copy->host;
}

/* The loader gives one file one set of variables, under whatever name. The copy stays open, or the
 * next would get the same name. */
static void *load_copy(const char *path)
{
    int source = open(path, O_RDONLY | O_CLOEXEC);
    int copy = source >= 0 ? memfd_create("jit", MFD_CLOEXEC) : -1;
    ssize_t sent = copy >= 0 ? 1 : -1;
    while (sent > 0)
        sent = sendfile(copy, source, NULL, INT_MAX);
    if (sent < 0)
        shim_fail("cannot copy the JIT", strerror(errno));
    close(source);
    char name[sizeof "/proc/self/fd/2147483647"];
    snprintf(name, sizeof name, "/proc/self/fd/%d", copy);
    return dlopen(name, RTLD_LAZY);
}

struct jit_compiler *jit_copy_start(unsigned thread, struct jit_host *host)
{
    const char *path = shim_setting(SHIM_JIT);
    void *library = thread == 0 ? dlopen(path, RTLD_LAZY) : load_copy(path);
    jit_startup_fn *start;
    jit_get_fn *get;
    if (!library || !(*(void **)&start = dlsym(library, "jitStartup")) ||
        !(*(void **)&get = dlsym(library, "getJit")))
        shim_fail("cannot load the JIT", dlerror());
    start(host_for(thread, host));
    struct jit_compiler *jit = get();
    if (!jit)
        shim_fail("cannot start the JIT", path);
    return jit;
}
