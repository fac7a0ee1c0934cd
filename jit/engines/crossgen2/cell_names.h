/* Turns the map file's description of an import cell into a name that two builds can be compared
 * by. That leaves out metadata tokens, which every edit of a library renumbers. */
#pragma once

#include "jit/engines/common/assembly_tables.h"

/* Both may be NULL, and are borrowed. */
struct cell_sources {
    const struct assembly_tables *input; /* for the text of string literals */
    GHashTable *signatures; /* from a method's symbol to its name with the parameter types */
};

/* "NewObject Lib_Circle", or "String \"hello\"", in the form of jit/normal/handle_names.h. NULL if
 * the description is of a kind that is not known, or its string cannot be found. */
char *cell_names_make(struct text description, const struct cell_sources *sources);
/* Constant data is named by its content, since its symbol is only its place in the assembly. */
char *cell_names_make_for_data(struct text data);
