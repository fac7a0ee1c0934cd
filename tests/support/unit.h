/* What every cmocka suite includes. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#define UNIT_TEST(name) static void name(void **state G_GNUC_UNUSED)

/* Fixtures that make *state the path of a new empty folder, and remove it. */
int folder_setup(void **state);
int folder_teardown(void **state);

/* The path of `relative` from the top of the source tree. The caller frees it. */
char *source_path(const char *relative);
