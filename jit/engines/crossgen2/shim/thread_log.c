/* crossgen2 logs a method on the thread that compiles it, but does not say which thread that is.
 * This takes the place of the C library's write(), and adds that to the log. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "jit/engines/crossgen2/shim/shim.h"

struct line {
    char *text;
    size_t length, room;
};

struct thread {
    bool has_number;
    unsigned number;
    struct line open; /* a long line comes in several writes */
    struct line repro;
};

static _Thread_local struct thread own;
static _Atomic int log_fd = -1;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* guards the next three */
static unsigned thread_count;
static unsigned last_writer;
static bool is_inside_line;

static ssize_t real_write(int fd, const void *data, size_t length)
{
    return syscall(SYS_write, fd, data, length);
}

/* .NET writes to a duplicate of standard output, which it never closes. */
static bool is_log(int fd)
{
    if (log_fd >= 0 || fd <= STDERR_FILENO)
        return fd == log_fd;
    struct stat file, output;
    if (fstat(fd, &file) != 0 || fstat(STDOUT_FILENO, &output) != 0 ||
        file.st_dev != output.st_dev || file.st_ino != output.st_ino)
        return false;
    log_fd = fd;
    return true;
}

static void announce_thread(int fd)
{
    if (!own.has_number) {
        own.has_number = true;
        own.number = thread_count++;
    }
    if (own.number == last_writer)
        return;
    if (own.number >= SHIM_THREADS_MAX || is_inside_line)
        shim_fail("cannot follow the log", "its threads are too many, or write at once");
    char line[sizeof SHIM_THREAD_LINE "4294967295\n"];
    int length = snprintf(line, sizeof line, SHIM_THREAD_LINE "%u\n", own.number);
    if (real_write(fd, line, (size_t)length) != length)
        shim_fail("cannot write the log", strerror(errno));
    last_writer = own.number;
}

static void append(struct line *line, const char *data, size_t length)
{
    if (line->length + length >= line->room) {
        line->room = 2 * (line->length + length) + 1;
        char *text = realloc(line->text, line->room);
        if (!text)
            shim_fail("cannot follow the log", strerror(errno));
        line->text = text;
    }
    memcpy(line->text + line->length, data, length);
    line->length += length;
    line->text[line->length] = '\0';
}

static void keep_repro(const char *data, size_t length)
{
    const char *end = data + length;
    for (const char *line_end; (line_end = memchr(data, '\n', (size_t)(end - data)));) {
        append(&own.open, data, (size_t)(line_end - data));
        data = line_end + 1;
        if (strncmp(own.open.text, CROSSGEN2_REPRO_LINE, strlen(CROSSGEN2_REPRO_LINE)) == 0) {
            struct line spare = own.repro;
            own.repro = own.open;
            own.open = spare;
        }
        own.open.length = 0;
    }
    append(&own.open, data, (size_t)(end - data));
}

// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
SHIM_EXPORT ssize_t write(int fd, const void *data, size_t length)
{
    if (!is_log(fd))
        return real_write(fd, data, length);
    pthread_mutex_lock(&lock);
    announce_thread(fd);
    ssize_t written = real_write(fd, data, length);
    if (written > 0) {
        is_inside_line = ((const char *)data)[written - 1] != '\n';
        keep_repro(data, (size_t)written);
    }
    pthread_mutex_unlock(&lock);
    return written;
}

unsigned thread_log_number(void)
{
    return own.number;
}

const char *thread_log_repro(void)
{
    if (!own.repro.text)
        shim_fail("cannot follow the log", "it saw no line for this method");
    return own.repro.text + strlen(CROSSGEN2_REPRO_LINE);
}
