/* The outer layer of a .NET assembly, which is a PE file (ECMA-335, II.25). */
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

/* The bytes from a relative virtual address to the end of its section; empty if it is in none. */
struct text assembly_file_at(struct text file, uint64_t address);
/* The same from the start of the metadata, which assembly_tables.h reads. */
struct text assembly_file_metadata(struct text file);
/* The same from the start of its ReadyToRun header; empty if it has no precompiled code. */
struct text assembly_file_native_header(struct text file);
/* The address at which a 32-bit file expects to be loaded. */
uint64_t assembly_file_base_32(struct text file);
