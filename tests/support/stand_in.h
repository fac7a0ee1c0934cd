/* A stand-in for superpmi, for injecting faults and reaching scale where there is no real one.
 * It has the real one's flags, messages, files, buffering and exit statuses, as of release 3.1, 8,
 * 9 or 10. tests/e2e/test_superpmi_real.py compares it with a real one. The form of 10 was written
 * from its source. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* `release` is 3, 8, 9 or 10. */
int stand_in_main(char **argv, unsigned release);

/* Appends a record that the stand-in knows by `id`, wherever it stands in a file. */
void stand_in_append_record(GString *collection, uint32_t id, uint32_t padding_bytes);
