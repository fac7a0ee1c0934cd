/* Published collections are ZIP or Zip64 archives of one file. */
#pragma once

#include "base/error.h"

#define UNZIP_SUFFIX ".zip"

/* Writes the first file of the archive to `path`, whatever it is called there. `path` is
 * replaced only by a file that is whole and passes the archive's checksum. Damage is an
 * ERROR_INPUT. `tag` tells this archive from a later one, and is kept in PATH.etag; it may be
 * NULL. */
bool unzip_single(const char *archive_path, const char *path, const char *tag, GError **error);

/* Whether `path` may be taken to come from the archive with this tag. With a NULL tag there is
 * nothing to compare, and any file passes. */
bool unzip_is_current(const char *path, const char *tag);
