/* The methods that an assembly defines. */
#pragma once

#include "jit/engines/common/assembly_tables.h"

/* The strings last until the callback returns. */
struct assembly_method {
    uint32_t row;     /* in the table of methods */
    const char *type; /* "Space.Outer`1+Inner", as a JIT prints it without type arguments */
    const char *name; /* the type, a colon and the method's own name */
    struct text il;   /* empty if it cannot be read */
};

typedef void assembly_method_fn(const struct assembly_method *method, void *data);

/* Visits those with a body, in the order of their rows; none if the file cannot be read. */
void assembly_methods_visit(struct text file, assembly_method_fn *on_method, void *data);
