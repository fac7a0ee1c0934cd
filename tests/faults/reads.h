#pragma once

#include <stdbool.h>

/* Counts the opening of a file for reading. If it is to fail, sets errno and returns true. */
bool open_fails(const char *call, int folder_fd, const char *name);
