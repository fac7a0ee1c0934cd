/* The methods that --method keeps. A glob stands for the end of "Namespace.Type:Method", from any
 * word on, in any case and without type arguments. It may end in a list of parameters. */
#pragma once

#include "jit/model/row.h"

/* One thread at a time. A NULL filter keeps everything. */
struct method_filter;

/* NULL if `globs` is NULL or empty. */
struct method_filter *method_filter_new(GStrv globs);
void method_filter_free(struct method_filter *filter);

/* `method` is as a JIT or an engine names it. Without a list of parameters, it fits any. */
bool method_filter_keeps(struct method_filter *filter, const char *method);
/* A row without a name is kept only if it failed, since a failure must not go unseen. */
bool method_filter_keeps_row(struct method_filter *filter, const struct row *row);

/* g_autoptr() needs a one-word name. */
typedef struct method_filter method_filter_handle;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(method_filter_handle, method_filter_free)
