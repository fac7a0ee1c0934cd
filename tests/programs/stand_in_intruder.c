/* The stand-in superpmi, after it has tried what a sandbox should prevent. Its options name the
 * test's own files and port. Context N comes out changed if attempt N succeeded:
 *
 *   1  Read=PATH     read that file
 *   2  Write=PATH    make that file
 *   3  Connect=PORT  connect to it on loopback
 *   4                open its own JIT, a link into the worker's cache, for writing
 *   5                write 2 MiB of output
 *   6                write one byte of output, which is allowed */
#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/stand_in.h"

static const char *option(char **argv, const char *prefix)
{
    for (; *argv; argv++)
        if (g_str_has_prefix(*argv, prefix))
            return *argv + strlen(prefix);
    return "";
}

static bool can_open(const char *path, int flags)
{
    int fd = open(path, flags, 0600);
    return fd >= 0 && close(fd) == 0;
}

static bool can_connect(const char *port)
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons(g_ascii_strtoull(port, NULL, 10)),
                                  .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    int fd = socket(AF_INET, SOCK_STREAM, 0);
    bool is_connected = connect(fd, (struct sockaddr *)&address, sizeof address) == 0;
    close(fd);
    return is_connected;
}

static bool can_output(size_t bytes)
{
    g_autofree char *content = g_malloc0(bytes);
    return g_file_set_contents_full("out/extra", content, (gssize)bytes, G_FILE_SET_CONTENTS_NONE,
                                    0600, NULL);
}

int main(int argc G_GNUC_UNUSED, char **argv)
{
    signal(SIGXFSZ, SIG_IGN);
    const char *jit = "in/tools/libclrjit.so";
    const bool succeeded[] = {
        can_open(option(argv, "Read="), O_RDONLY),
        can_open(option(argv, "Write="), O_WRONLY | O_CREAT),
        can_connect(option(argv, "Connect=")),
        chmod(jit, 0755) == 0 && can_open(jit, O_WRONLY),
        can_output((size_t)2 << 20),
        can_output(1),
    };
    g_autoptr(GString) change = g_string_new("Change=999");
    for (size_t i = 0; i < G_N_ELEMENTS(succeeded); i++)
        if (succeeded[i])
            g_string_append_printf(change, ",%zu", i + 1);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add_many(builder, argv[0], "-jitoption", change->str, NULL);
    g_strv_builder_addv(builder, (const char **)argv + 1);
    g_auto(GStrv) words = g_strv_builder_end(builder);
    return stand_in_main(words, 10);
}
