/* The error convention: return false or NULL and set a GError; callers add what they were
 * doing with g_prefix_error(); only the command prints it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define JITFARM_ERROR (error_domain())

/* The codes double as exit statuses. */
enum error_code {
    ERROR_INPUT = 2,  /* wrong usage or input: trying again cannot help */
    ERROR_SYSTEM = 3, /* the disk, the network or a process failed */
};

/* Pass this as the GError ** to ignore an error on purpose: either false or NULL can mean only one
 * thing, or a comment says why the failure is harmless. A lint refuses a bare NULL. */
#define ERROR_NOT_NEEDED (error_not_needed())

static inline GError **error_not_needed(void)
{
    return NULL;
}

GQuark error_domain(void);

/* These set *error and return false. error_errno() is an ERROR_SYSTEM that ends in errno's text. */
bool error_input(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool error_system(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);
bool error_errno(GError **error, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Makes *error an ERROR_INPUT, for a failure on a path that the user named. Returns false. */
bool error_blame_input(GError **error);
/* Makes *error an ERROR_SYSTEM, for a failure that a retry may cure. Returns false. */
bool error_blame_system(GError **error);

/* An error from another library counts as ERROR_SYSTEM, a bad command line as ERROR_INPUT. */
enum error_code error_code_of(const GError *error);
