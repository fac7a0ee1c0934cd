/* Blobs as the files of a folder: DIGEST, or DIGEST.zst for one zstd stream. */
#pragma once

#include "protocol/blobs/backend.h"

/* The folder must exist. */
struct blob_backend *blob_folder_new(const char *folder);
