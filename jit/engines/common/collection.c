#include "jit/engines/common/collection.h"

void collection_notice(struct collection_host *host, enum notice_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    host->add_notice(host, kind, text);
}
