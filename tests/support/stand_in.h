/* A stand-in for superpmi, for injecting faults and reaching scale where there is no real one.
 * It has the real one's flags, messages, files, buffering and exit statuses, in the form of 3.1
 * or of 10; tests/e2e/test_superpmi_real.py holds the first to the real thing. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

int stand_in_main(int argc, char **argv, bool current);

/* Appends a record that the stand-in knows by `id`, wherever it stands in a file. */
void stand_in_append_record(GString *collection, uint32_t id, uint32_t padding_bytes);
