#include "jit/engines/engines.h"

extern const struct engine superpmi_engine, coreclr_engine, crossgen2_engine;

/* The last takes any name that the others leave. */
const struct engine *const engines[] = {
    &superpmi_engine,
    &coreclr_engine,
    &crossgen2_engine,
    NULL,
};
