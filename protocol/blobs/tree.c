#include "protocol/blobs/tree.h"

#include "base/json.h"

#define TREE_FORMAT 1

struct tree {
    json_t *files;
};

struct tree *tree_new(void)
{
    struct tree *tree = g_new(struct tree, 1);
    tree->files = json_object();
    return tree;
}

void tree_free(struct tree *tree)
{
    if (tree)
        json_decref(tree->files);
    g_free(tree);
}

bool tree_name_is_valid(const char *name)
{
    return name && *name && !strchr(name, '/') && !g_str_equal(name, ".") &&
           !g_str_equal(name, "..");
}

void tree_set(struct tree *tree, const char *name, const struct digest *digest)
{
    g_autofree char *key = g_utf8_make_valid(name, -1);
    json_object_set_new(tree->files, key, json_from_digest(digest));
}

bool tree_store(const struct tree *tree, struct blobs *blobs, struct digest *digest, GError **error)
{
    json_auto_t *json = json_pack("{si sO}", "format", TREE_FORMAT, "files", tree->files);
    g_autofree char *text = json_to_text(json);
    return blobs_put(blobs, text_of(text), BLOB_ZSTD, digest, error);
}

bool tree_read(struct text stored, tree_file_fn on_file, void *data, GError **error)
{
    json_auto_t *json = json_from_text(stored, error);
    if (!json)
        return false;
    json_t *files = json_object_get(json, "files");
    if (json_integer_value(json_object_get(json, "format")) != TREE_FORMAT ||
        !json_is_object(files))
        return error_input(error, "a list of files is not of format %d", TREE_FORMAT);

    const char *name;
    json_t *value;
    json_object_foreach (files, name, value) {
        struct digest digest;
        if (!tree_name_is_valid(name) || !digest_parse(json_string_value(value), &digest))
            return error_input(error, "a list of files has the malformed entry '%s'", name);
        if (!on_file(name, &digest, data, error))
            return false;
    }
    return true;
}
