/* Lists a folder of an Azure blob container. */
#pragma once

#include "protocol/wire/http_client.h"

#define CATALOGUE_MAX_PAGES 1000

struct catalogue_entry {
    char *name; /* one file's name, without the folder */
    char *tag;  /* changes when the file is uploaded again; may be NULL */
};

/* The struct catalogue_entry directly in `folder`, which ends in a slash, from every page. */
GPtrArray *catalogue_list(struct http_client *client, const char *container, const char *folder,
                          GError **error);
