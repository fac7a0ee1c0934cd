/* Failing reads, of the files and folders below FAULTS_FOLDERS. */
#include "tests/faults/reads.h"

#include <dirent.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/faults/fault.h"

static bool fails(const char *call, const char *path, const struct stat *status)
{
    return (S_ISREG(status->st_mode) || S_ISDIR(status->st_mode)) &&
           path_is_below(path, getenv("FAULTS_FOLDERS")) && fault_strikes(FAULT_READ, call, path);
}

static bool read_fails(const char *call, int fd)
{
    struct stat status;
    char path[PATH_MAX];
    return fault_is_watching(FAULT_READ) && fd > STDERR_FILENO && fstat(fd, &status) == 0 &&
           path_of_descriptor(fd, path) && fails(call, path, &status);
}

/* Decided without opening the file: closing it again would drop SQLite's locks on it. */
bool open_fails(const char *call, int folder_fd, const char *name)
{
    struct stat status;
    char path[PATH_MAX];
    return fault_is_watching(FAULT_READ) && path_of_name(folder_fd, name, path) &&
           stat(path, &status) == 0 && fails(call, path, &status);
}

static int open_in(int folder_fd, const char *name, int flags, va_list rest)
{
    bool has_mode = (flags & O_CREAT) || (flags & O_TMPFILE) == O_TMPFILE;
    mode_t mode = has_mode ? va_arg(rest, mode_t) : 0;
    if ((flags & O_ACCMODE) != O_WRONLY && open_fails("open", folder_fd, name))
        return -1;
    return REAL(openat64)(folder_fd, name, flags, mode);
}

int open(const char *name, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    int fd = open_in(AT_FDCWD, name, flags, rest);
    va_end(rest);
    return fd;
}

int open64(const char *name, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    int fd = open_in(AT_FDCWD, name, flags, rest);
    va_end(rest);
    return fd;
}

int openat(int folder_fd, const char *name, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    int fd = open_in(folder_fd, name, flags, rest);
    va_end(rest);
    return fd;
}

int openat64(int folder_fd, const char *name, int flags, ...)
{
    va_list rest;
    va_start(rest, flags);
    int fd = open_in(folder_fd, name, flags, rest);
    va_end(rest);
    return fd;
}

DIR *opendir(const char *name)
{
    return open_fails(__func__, AT_FDCWD, name) ? NULL : REAL(opendir)(name);
}

ssize_t read(int fd, void *data, size_t size)
{
    return read_fails(__func__, fd) ? -1 : REAL(read)(fd, data, size);
}

ssize_t pread(int fd, void *data, size_t size, off_t offset)
{
    return read_fails(__func__, fd) ? -1 : REAL(pread)(fd, data, size, offset);
}

ssize_t pread64(int fd, void *data, size_t size, off64_t offset)
{
    return read_fails(__func__, fd) ? -1 : REAL(pread64)(fd, data, size, offset);
}

ssize_t sendfile64(int to_fd, int fd, off64_t *offset, size_t size)
{
    return read_fails(__func__, fd) ? -1 : REAL(sendfile64)(to_fd, fd, offset, size);
}

void *mmap(void *at, size_t size, int protection, int flags, int fd, off_t offset)
{
    return read_fails(__func__, fd) ? MAP_FAILED
                                    : REAL(mmap)(at, size, protection, flags, fd, offset);
}

void *mmap64(void *at, size_t size, int protection, int flags, int fd, off64_t offset)
{
    return read_fails(__func__, fd) ? MAP_FAILED
                                    : REAL(mmap64)(at, size, protection, flags, fd, offset);
}

/* What libraries built with _FORTIFY_SOURCE call in place of open. */
int __open_2(const char *name, int flags);
int __open_2(const char *name, int flags)
{
    return open(name, flags);
}

int __open64_2(const char *name, int flags);
int __open64_2(const char *name, int flags)
{
    return open(name, flags);
}
