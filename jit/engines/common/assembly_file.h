/* What can be told about a .NET assembly from its bytes (ECMA-335, partition II). */
#pragma once

#include "base/error.h"
#include "base/text.h"

enum assembly_state {
    ASSEMBLY_SOUND,
    ASSEMBLY_NATIVE,  /* a DLL, but not a managed one */
    ASSEMBLY_FOREIGN, /* some other kind of file */
    ASSEMBLY_DAMAGED, /* empty, or cut short */
};

enum assembly_state assembly_file_state(struct text file);
/* For a state other than ASSEMBLY_SOUND: "it is damaged or cut short". */
const char *assembly_state_describe(enum assembly_state state);

/* Whether it plainly defines no method, like an assembly that only forwards types. */
bool assembly_file_is_facade(struct text file);
/* The names of the assemblies that it refers to; none if its metadata cannot be read. */
GStrv assembly_file_references(struct text file);
