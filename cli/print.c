#include "cli/print.h"

#include <errno.h>
#include <stdio.h>

#include "dashboards/data/report_json.h"

bool print_text(const char *text, GError **error)
{
    return (fputs(text, stdout) != EOF && fflush(stdout) == 0) || errno == EPIPE ||
           error_errno(error, "cannot write to standard output");
}

bool print_json(const json_t *json, GError **error)
{
    g_autofree char *text = json_dumps(json, JSON_INDENT(2) | REPORT_JSON_FLAGS);
    return print_text(text, error) && print_text("\n", error);
}
