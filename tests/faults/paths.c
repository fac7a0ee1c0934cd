#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/faults/fault.h"

bool path_of_descriptor(int fd, char path[PATH_MAX])
{
    int earlier = errno;
    char name[32];
    snprintf(name, sizeof name, "/proc/self/fd/%d", fd);
    ssize_t length = readlink(name, path, PATH_MAX - 1);
    path[length > 0 ? length : 0] = '\0';
    errno = earlier;
    return length > 0;
}

bool path_of_name(int folder_fd, const char *name, char path[PATH_MAX])
{
    int earlier = errno;
    char joined[PATH_MAX];
    if (folder_fd != AT_FDCWD && *name != '/') {
        snprintf(joined, sizeof joined, "/proc/self/fd/%d/%s", folder_fd, name);
        name = joined;
    }
    bool exists = realpath(name, path) != NULL;
    errno = earlier;
    return exists;
}

bool path_is_below(const char *path, const char *folders)
{
    while (folders && *folders) {
        size_t length = strcspn(folders, ":");
        if (strncmp(path, folders, length) == 0 && (path[length] == '/' || path[length] == '\0'))
            return true;
        folders += length + (folders[length] == ':');
    }
    return false;
}
