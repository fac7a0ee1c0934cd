/* Makes what is below FAULTS_NFS look, and lock, as if it were on NFS. */
#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/vfs.h>

#include "tests/faults/fault.h"

static bool name_is_on_nfs(const char *name)
{
    char path[PATH_MAX];
    const char *folder = getenv("FAULTS_NFS");
    return folder && path_of_name(AT_FDCWD, name, path) && path_is_below(path, folder);
}

static bool descriptor_is_on_nfs(int fd)
{
    char path[PATH_MAX];
    const char *folder = getenv("FAULTS_NFS");
    return folder && path_of_descriptor(fd, path) && path_is_below(path, folder);
}

int statfs(const char *name, struct statfs *disk)
{
    int result = REAL(statfs)(name, disk);
    if (result == 0 && name_is_on_nfs(name))
        disk->f_type = NFS_SUPER_MAGIC;
    return result;
}

int statfs64(const char *name, struct statfs64 *disk)
{
    int result = REAL(statfs64)(name, disk);
    if (result == 0 && name_is_on_nfs(name))
        disk->f_type = NFS_SUPER_MAGIC;
    return result;
}

int fstatfs(int fd, struct statfs *disk)
{
    int result = REAL(fstatfs)(fd, disk);
    if (result == 0 && descriptor_is_on_nfs(fd))
        disk->f_type = NFS_SUPER_MAGIC;
    return result;
}

int fstatfs64(int fd, struct statfs64 *disk)
{
    int result = REAL(fstatfs64)(fd, disk);
    if (result == 0 && descriptor_is_on_nfs(fd))
        disk->f_type = NFS_SUPER_MAGIC;
    return result;
}

/* flock(2): NFS makes it a lock on the file's bytes, so "in order to place an exclusive lock, the
 * file must be opened for writing". */
int flock(int fd, int operation)
{
    struct stat status;
    if ((operation & LOCK_EX) && descriptor_is_on_nfs(fd) && fstat(fd, &status) == 0 &&
        S_ISREG(status.st_mode) && (fcntl(fd, F_GETFL) & O_ACCMODE) == O_RDONLY) {
        errno = EBADF;
        return -1;
    }
    return REAL(flock)(fd, operation);
}
