/* glibc's stdio reads and writes through calls that no library can replace, so a file's stream is
 * put behind another, which uses this library's read and write. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/faults/fault.h"
#include "tests/faults/reads.h"

static ssize_t read_stream(void *inner, char *data, size_t size)
{
    return read(fileno(inner), data, size);
}

static ssize_t write_stream(void *inner, const char *data, size_t size)
{
    ssize_t written = write(fileno(inner), data, size);
    return written < 0 ? 0 : written;
}

static int seek_stream(void *inner, off64_t *offset, int whence)
{
    *offset = lseek64(fileno(inner), *offset, whence);
    return *offset < 0 ? -1 : 0;
}

static int close_stream(void *inner)
{
    return fclose(inner);
}

static FILE *watch(FILE *inner, const char *mode)
{
    struct stat status;
    if (!inner || !(fault_is_watching(FAULT_READ) || fault_is_watching(FAULT_WRITE)) ||
        fstat(fileno(inner), &status) != 0 || !S_ISREG(status.st_mode))
        return inner;
    cookie_io_functions_t calls = {read_stream, write_stream, seek_stream, close_stream};
    FILE *outer = fopencookie(inner, mode, calls);
    outer->_fileno = fileno(inner); /* for callers of fileno */
    return outer;
}

FILE *fopen(const char *name, const char *mode)
{
    if (*mode == 'r' && open_fails(__func__, AT_FDCWD, name))
        return NULL;
    return watch(REAL(fopen)(name, mode), mode);
}

FILE *fopen64(const char *name, const char *mode)
{
    return fopen(name, mode);
}

FILE *fdopen(int fd, const char *mode)
{
    return watch(REAL(fdopen)(fd, mode), mode);
}
