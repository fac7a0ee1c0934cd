/* The flags that say where runs are: in a state folder, or on a farm. */
#pragma once

#include "cli/command.h"
#include "coordinator/client/client.h"
#include "coordinator/store/runs.h"
#include "protocol/wire/key.h"

/* Zero it before use. */
struct source {
    char *state; /* absolute, after source_open() */
    char *url;
    char *token_file;
    char *ca_file;
    struct http_client *farm; /* set by source_open() if there is a URL */
    struct blobs *blobs;      /* the state folder's; set by source_open() */
    GPtrArray *mergers;       /* the struct merger of the last run here, if it has one; likewise */
};

/* A table for command_parse() that stores into *source. The caller frees it. */
GOptionEntry *source_entries(struct source *source);
/* With --farm, checks that it answers and that the token allows `access`. */
bool source_open(struct source *source, enum access access, GError **error);
void source_fini(struct source *source);

/* The flags that lead another command to the same open source. */
GStrv source_words(const struct source *source);
/* A read-only client for an open source. */
struct client source_client(const struct source *source);
/* An `id` of 0 means the latest. */
struct stored_run *source_load(struct source *source, int64_t id, GError **error);
/* For a command whose operands are [RUN]: opens the source for reading, and loads that run. */
struct stored_run *source_open_run(struct source *source, GStrv operands, GError **error);
/* The same for a run's number or fingerprint, "latest" or NULL. */
struct stored_run *source_open_named(struct source *source, const char *name, GError **error);
