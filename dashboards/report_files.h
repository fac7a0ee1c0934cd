/* The files of an --out folder. */
#pragma once

#include "protocol/report.h"

/* Writes report.md, report.json and the other views of a finished report into `folder`. */
bool report_files_write(const struct report *report, const char *folder, GError **error);
