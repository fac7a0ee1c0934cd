/* The members of superpmi's struct engine that have files of their own. */
#pragma once

#include "jit/engines/common/engine.h"

bool superpmi_cut(struct collection_host *host, const char *path, GError **error);
bool superpmi_compile(const struct engine_job *job, GError **error);
bool superpmi_compare(const struct engine_comparison *comparison, GError **error);
bool superpmi_time_pass(struct timing *timing, struct timing_pass *pass, GError **error);
