/* Works out what the flags leave unsaid, as superpmi.py does, and fetches what is missing. */
#pragma once

#include "cli/superpmi/asmdiffs/flags.h"

struct discovery {
    char *root; /* of the checkout, or NULL */
    char *spmi_location;
    const struct target *target;
    char *superpmi;
    char *jits[SIDE_COUNT];
    char *screens[SIDE_COUNT];           /* NULL without --screen */
    char *base_commit;                   /* NULL unless the base is a rolling build */
    GStrv inherited_options[SIDE_COUNT]; /* K=V, from DOTNET_ variables */
    GStrv collections;
    char *baseline_warning; /* NULL unless the base is older than it should be */
};

/* Says on standard error what it found. Call discovery_fini() whatever it returns. */
bool discovery_run(struct discovery *found, const struct asmdiffs_flags *flags, GError **error);
void discovery_fini(struct discovery *found);
