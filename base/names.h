/* Tables of names, one for each value of an enum. They end with NULL. */
#pragma once

#include "base/error.h"

/* The index of `name` in the table; -1 if it is absent or NULL. */
int names_find(const char *const *names, const char *name);
/* The same for a name that the user typed. The error lists the choices. `what` is a noun for the
 * message, such as "target". */
int names_choose(const char *what, const char *name, const char *const *names, GError **error);
