/* The --state folder. docs/formats.md lists what it holds. */
#pragma once

#include "protocol/blobs/blobs.h"

/* Makes the folder, and the state folder if need be. */
char *state_subfolder(const char *state_folder, const char *name, GError **error);
struct blobs *state_open_blobs(const char *state_folder, GError **error);

/* Refuses a folder on a network file system. SQLite's log needs memory that all its users share,
 * and a lock on a folder, which tells a live command from a dead one, holds on one machine only. */
bool state_check_local(const char *state_folder, GError **error);

/* A file that only takes up room, so that gc has some to write in when the disk is full. */
bool state_make_reserve(const char *state_folder, GError **error);
bool state_release_reserve(const char *state_folder, GError **error);
