#include "base/names.h"

int names_find(const char *const *names, const char *name)
{
    for (int i = 0; name && names[i]; i++)
        if (g_str_equal(names[i], name))
            return i;
    return -1;
}

int names_choose(const char *what, const char *name, const char *const *names, GError **error)
{
    int index = names_find(names, name);
    if (index < 0) {
        g_autofree char *choices = g_strjoinv(", ", (GStrv)names);
        error_input(error, "there is no %s '%s'; choose from: %s", what, name, choices);
    }
    return index;
}
