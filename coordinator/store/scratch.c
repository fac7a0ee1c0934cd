#include "coordinator/store/scratch.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/files.h"
#include "coordinator/store/runs.h"
#include "coordinator/store/state.h"

#define PARENT_NAME "scratch"
#define FOLDER_PREFIX "local-"
/* sun_path holds 108 bytes. */
#define SOCKET_PARENT_MAX_BYTES 70

/* A live command holds the lock on its folder. Call it with the parent locked. */
static bool remove_abandoned(const char *parent, GError **error)
{
    g_auto(GStrv) names = files_list(parent, error);
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *folder = g_build_filename(parent, *name, NULL);
        int lock = -1;
        if (files_is_folder(folder) && !files_try_lock(folder, &lock, error))
            return false;
        if (lock < 0)
            continue;
        files_remove_tree(folder);
        close(lock);
    }
    return names != NULL;
}

/* A command whose folder is gone has ended. */
static bool cancel_orphaned_runs(const char *state_folder, const char *parent, GError **error)
{
    struct store *store = store_open(state_folder, error);
    if (!store)
        return false;
    g_auto(GStrv) owners = runs_owners_at_work(store);
    for (GStrv owner = owners; *owner; owner++) {
        g_autofree char *folder = g_build_filename(parent, *owner, NULL);
        if (g_str_has_prefix(*owner, FOLDER_PREFIX) && !files_is_folder(folder))
            runs_cancel_all_of(store, *owner);
    }
    bool cancelled = store_check(store, error);
    store_close(store);
    return cancelled;
}

bool scratch_remove_abandoned(const char *state_folder, GError **error)
{
    g_autofree char *parent = g_build_filename(state_folder, PARENT_NAME, NULL);
    if (!files_is_folder(parent))
        return true;
    int lock = state_check_local(state_folder, error) ? files_lock(parent, error) : -1;
    if (lock < 0)
        return false;
    bool removed = remove_abandoned(parent, error);
    close(lock);
    return removed;
}

bool scratch_check_owner(const char *state_folder, const char *owner, bool *has_died,
                         GError **error)
{
    g_autofree char *folder = g_build_filename(state_folder, PARENT_NAME, owner, NULL);
    *has_died = false;
    if (!g_str_has_prefix(owner, FOLDER_PREFIX))
        return true;
    int fd = open(folder, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        *has_died = errno == ENOENT;
        return *has_died || error_errno(error, "cannot open %s", folder);
    }
    /* A shared lock, so that two who ask do not take each other for the command. */
    *has_died = flock(fd, LOCK_SH | LOCK_NB) == 0;
    bool is_known =
        *has_died || errno == EWOULDBLOCK || error_errno(error, "cannot lock %s", folder);
    close(fd);
    return is_known;
}

static bool make_private_folder(char **folder, const char *parent, const char *pattern,
                                GError **error)
{
    g_autofree char *path = g_build_filename(parent, pattern, NULL);
    if (!g_mkdtemp(path))
        return error_errno(error, "cannot make a folder in %s", parent);
    *folder = g_steal_pointer(&path);
    return true;
}

bool scratch_init(struct scratch *scratch, const char *state_folder, GError **error)
{
    *scratch = (struct scratch){.lock = -1};
    g_autofree char *parent = state_subfolder(state_folder, PARENT_NAME, error);
    int parent_lock =
        parent && state_check_local(state_folder, error) ? files_lock(parent, error) : -1;
    if (parent_lock < 0)
        return false;
    if (remove_abandoned(parent, error) && cancel_orphaned_runs(state_folder, parent, error) &&
        make_private_folder(&scratch->folder, parent, FOLDER_PREFIX "XXXXXX", error))
        scratch->lock = files_lock(scratch->folder, error);
    close(parent_lock);
    if (scratch->lock < 0)
        return false;

    scratch->owner = g_path_get_basename(scratch->folder);
    const char *temporary = g_get_tmp_dir();
    bool is_usable = g_path_is_absolute(temporary) && strlen(temporary) <= SOCKET_PARENT_MAX_BYTES;
    return make_private_folder(&scratch->socket_folder, is_usable ? temporary : "/tmp",
                               "jitfarm-XXXXXX", error);
}

static void *remove_folders(void *data)
{
    struct scratch *scratch = data;
    if (scratch->folder)
        files_remove_tree(scratch->folder);
    if (scratch->socket_folder)
        files_remove_tree(scratch->socket_folder);
    if (scratch->lock >= 0)
        close(scratch->lock);
    g_free(scratch->folder);
    g_free(scratch->owner);
    g_free(scratch->socket_folder);
    g_free(scratch);
    return NULL;
}

static GThread *remover;

static void await_remover(void)
{
    if (remover)
        g_thread_join(g_steal_pointer(&remover));
}

void scratch_fini(struct scratch *scratch)
{
    if (!remover)
        atexit(await_remover);
    await_remover();
    remover = g_thread_new("scratch", remove_folders, g_memdup2(scratch, sizeof *scratch));
}
