/* A timing pass as text, Markdown or JSON. Its report must be finished. The caller frees the
 * results. */
#pragma once

#include "dashboards/report/throughput.h"

/* Raise it when a key goes or changes its meaning. */
#define THROUGHPUT_JSON_VERSION 1

char *throughput_view_text(const struct throughput *throughput);
char *throughput_view_markdown(const struct throughput *throughput);
json_t *throughput_view_json(const struct throughput *throughput);
