#include "tests/support/shard_costs.h"

GArray *shard_costs_load(const char *path, uint64_t contexts, GError **error)
{
    g_autofree char *content = NULL;
    if (!g_file_get_contents(path, &content, NULL, error))
        return NULL;
    g_auto(GStrv) lines = g_strsplit(content, "\n", -1);
    g_autoptr(GArray) shards = g_array_new(FALSE, FALSE, sizeof(struct simulated_shard));
    uint64_t held = 0;
    for (char **line = lines; held < contexts; line++) {
        if (!*line && held == 0) {
            error_input(error, "%s holds no shard", path);
            return NULL;
        }
        line = *line ? line : lines;
        if (!g_ascii_isdigit(**line))
            continue;
        char *rest;
        struct simulated_shard shard = {0};
        held += g_ascii_strtoull(*line, &rest, 10);
        shard.compile_ms = g_ascii_strtoull(rest, &rest, 10);
        shard.compare_ms = g_ascii_strtoull(rest, NULL, 10);
        g_array_append_val(shards, shard);
    }
    return g_steal_pointer(&shards);
}
