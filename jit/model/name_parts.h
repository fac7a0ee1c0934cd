/* Takes a method's name apart, whichever tool wrote it. */
#pragma once

#include "base/text.h"

/* Sets `path` to the namespace, types and method in lower case, each after a dot, without generic
 * arguments: ".system.collections.generic.list.add". Returns what follows, from the "(" on. */
struct text name_read_path(struct text name, GString *path);

/* Whether two lists, each starting at its "(", may be of the same parameters. `typed` may have
 * parameter names and type parameters. It fits any if it is no list of types. */
bool name_parameters_fit(struct text typed, struct text printed);
