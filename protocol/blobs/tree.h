/* A tree is a blob that describes a flat folder: the names of its files and their digests. */
#pragma once

#include "protocol/blobs/blobs.h"

struct tree;

struct tree *tree_new(void);
void tree_free(struct tree *tree);

/* Whether `name` is one file's name, with no folder in it. */
bool tree_name_is_valid(const char *name);

/* Replaces any file of that name. */
void tree_set(struct tree *tree, const char *name, const struct digest *digest);
bool tree_store(const struct tree *tree, struct blobs *blobs, struct digest *digest,
                GError **error);

typedef bool (*tree_file_fn)(const char *name, const struct digest *digest, void *data,
                             GError **error);
/* Calls `on_file` for each file of a stored tree, until it returns false. */
bool tree_read(struct text stored, tree_file_fn on_file, void *data, GError **error);
