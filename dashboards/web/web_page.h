/* The browser UI of dashboards/web, as one document that loads nothing else. */
#pragma once

#include "base/json.h"

/* With `report`, the page shows only that report and contacts no server. With NULL, it is the full
 * UI over the API. */
char *web_page(const json_t *report);
/* The Content-Security-Policy header for the full UI. The page repeats it in a <meta> element,
 * except for frame-ancestors, which only a header can set. */
char *web_page_policy(void);

/* JSON text in the form that web_page() embeds. */
char *web_page_data(const json_t *json);
