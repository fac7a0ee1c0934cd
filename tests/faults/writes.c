/* Failing writes, syncs and renames. */
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <unistd.h>

#include "tests/faults/fault.h"

static bool write_fails(const char *call, int fd)
{
    struct stat status;
    char path[PATH_MAX];
    return fault_is_watching(FAULT_WRITE) && fd > STDERR_FILENO && fstat(fd, &status) == 0 &&
           S_ISREG(status.st_mode) && path_of_descriptor(fd, path) &&
           fault_strikes(FAULT_WRITE, call, path);
}

static bool sync_fails(const char *call, int fd)
{
    char path[PATH_MAX];
    return fault_is_watching(FAULT_SYNC) && path_of_descriptor(fd, path) &&
           fault_strikes(FAULT_SYNC, call, path);
}

ssize_t write(int fd, const void *data, size_t size)
{
    return write_fails(__func__, fd) ? -1 : REAL(write)(fd, data, size);
}

ssize_t writev(int fd, const struct iovec *parts, int count)
{
    return write_fails(__func__, fd) ? -1 : REAL(writev)(fd, parts, count);
}

ssize_t pwrite(int fd, const void *data, size_t size, off_t offset)
{
    return write_fails(__func__, fd) ? -1 : REAL(pwrite)(fd, data, size, offset);
}

ssize_t pwrite64(int fd, const void *data, size_t size, off64_t offset)
{
    return write_fails(__func__, fd) ? -1 : REAL(pwrite64)(fd, data, size, offset);
}

int fsync(int fd)
{
    return sync_fails(__func__, fd) ? -1 : REAL(fsync)(fd);
}

int fdatasync(int fd)
{
    return sync_fails(__func__, fd) ? -1 : REAL(fdatasync)(fd);
}

int rename(const char *from, const char *to)
{
    return fault_strikes(FAULT_RENAME, __func__, to) ? -1 : REAL(rename)(from, to);
}

int link(const char *from, const char *to)
{
    return fault_strikes(FAULT_RENAME, __func__, to) ? -1 : REAL(link)(from, to);
}

int renameat(int from_fd, const char *from, int to_fd, const char *to)
{
    return fault_strikes(FAULT_RENAME, __func__, to) ? -1
                                                     : REAL(renameat)(from_fd, from, to_fd, to);
}

int renameat2(int from_fd, const char *from, int to_fd, const char *to, unsigned flags)
{
    return fault_strikes(FAULT_RENAME, __func__, to)
               ? -1
               : REAL(renameat2)(from_fd, from, to_fd, to, flags);
}

int linkat(int from_fd, const char *from, int to_fd, const char *to, int flags)
{
    return fault_strikes(FAULT_RENAME, __func__, to)
               ? -1
               : REAL(linkat)(from_fd, from, to_fd, to, flags);
}
