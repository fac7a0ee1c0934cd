/* Tables of names, one for each value of an enum. They end with NULL. */
#pragma once

#include "base/error.h"

/* Where `name` stands in the table; -1 if it is not there, or is NULL. */
int names_find(const char *const *names, const char *name);
/* The same for a word of the user's. The error lists the choices; `what` is "target", say. */
int names_choose(const char *what, const char *name, const char *const *names, GError **error);
