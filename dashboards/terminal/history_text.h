/* The JSON of coordinator/history/history.h, for a terminal. The caller frees each text. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

char *history_text_list(const json_t *list);

/* A table for each trend; or else just for each target's total, and then the collections' flags. */
char *history_text(const json_t *history, bool every_collection);

/* The steps of collections that stand out; "" if none does. */
char *history_text_flags(const json_t *history);
