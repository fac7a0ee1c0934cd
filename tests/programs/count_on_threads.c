/* Two threads add to one number: with "locked" under a GLib mutex, and otherwise in a race, on
 * purpose. tests/threads/run checks that ThreadSanitizer tells the two apart. */
#include <glib.h>
#include <stdio.h>

static GMutex mutex;
static unsigned count;

static void *add(void *is_locked)
{
    if (is_locked)
        g_mutex_lock(&mutex);
    count++;
    if (is_locked)
        g_mutex_unlock(&mutex);
    return NULL;
}

int main(int argc, char **argv)
{
    void *is_locked = GINT_TO_POINTER(argc > 1 && g_str_equal(argv[1], "locked"));
    GThread *other = g_thread_new("other", add, is_locked);
    /* ThreadSanitizer can miss two accesses at the very same instant. */
    g_usleep(G_USEC_PER_SEC / 20);
    add(is_locked);
    g_thread_join(other);
    printf("%u\n", count);
    return 0;
}
