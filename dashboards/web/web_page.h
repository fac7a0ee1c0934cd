/* The browser UI of dashboards/web, as one document that loads nothing else. */
#pragma once

#include "base/json.h"

/* With `report`, the page shows that alone and reaches no server. With NULL, it is the full UI
 * over the API. */
char *web_page(const json_t *report);
/* The Content-Security-Policy of the full UI. The page has it too, all but what only a header
 * can say. */
char *web_page_policy(void);

/* A value as web_page() holds it. */
char *web_page_data(const json_t *json);
