/* Published collections are ZIP or Zip64 archives of one file. */
#pragma once

#include "base/error.h"

/* Writes the first file of the archive to `path`, whatever it is called there. `path` is
 * replaced only by a file that is whole and passes the archive's checksum. Damage is an
 * ERROR_INPUT. */
bool unzip_single(const char *archive_path, const char *path, GError **error);
