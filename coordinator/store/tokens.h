/* Named tokens, for people and CI. The store keeps only their digests. */
#pragma once

#include "coordinator/store/store.h"
#include "protocol/plan/plan.h"
#include "protocol/wire/key.h"

#define TOKEN_NAME_MAX_BYTES 64

struct named_token {
    char name[TOKEN_NAME_MAX_BYTES + 1];
    enum plan_priority max_priority;
    int64_t created_ms;
};

/* An ERROR_INPUT if the name is taken or malformed. */
bool tokens_add(struct store *store, const char *name, enum plan_priority max_priority,
                struct token *token, GError **error);
bool tokens_revoke(struct store *store, const char *name, GError **error);
/* Of struct named_token, by name. */
GArray *tokens_list(struct store *store, GError **error);
/* Leaves the name empty if `text` is no token of this store. */
bool tokens_find(struct store *store, const char *text, struct named_token *found, GError **error);
