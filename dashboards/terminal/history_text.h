/* The JSON of coordinator/history/history.h, for a terminal. The caller frees each text. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

char *history_text_list(const json_t *list);

/* With `every_collection`, a table for each trend. Otherwise a table for each target's total, and
 * then history_text_flags(). */
char *history_text(const json_t *history, bool every_collection);

/* Lists the flagged steps of individual collections; "" if there are none. */
char *history_text_flags(const json_t *history);
