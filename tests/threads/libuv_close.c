/* libuv closes descriptors with syscall(), unseen by ThreadSanitizer, which would then take the
 * next use of the same number for a race. This replaces syscall() for every library. */
#include <dlfcn.h>
#include <stdarg.h>
#include <sys/syscall.h>
#include <unistd.h>

#define ARGUMENTS_MAX 6

long syscall(long number, ...)
{
    long words[ARGUMENTS_MAX];
    va_list arguments;
    va_start(arguments, number);
    for (int i = 0; i < ARGUMENTS_MAX; i++)
        words[i] = va_arg(arguments, long);
    va_end(arguments);
    if (number == SYS_close)
        return close((int)words[0]);

    static _Thread_local __typeof__(syscall) *real;
    if (!real)
        real = __extension__(__typeof__(syscall) *) dlsym(RTLD_NEXT, "syscall");
    return real(number, words[0], words[1], words[2], words[3], words[4], words[5]);
}
