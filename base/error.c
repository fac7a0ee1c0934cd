#include "base/error.h"

#include <errno.h>

GQuark error_domain(void)
{
    return g_quark_from_static_string("jitfarm-error");
}

static G_GNUC_PRINTF(3, 0) void set(GError **error, enum error_code code, const char *format,
                                    va_list arguments)
{
    g_propagate_error(error, g_error_new_valist(JITFARM_ERROR, code, format, arguments));
}

bool error_input(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set(error, ERROR_INPUT, format, arguments);
    va_end(arguments);
    return false;
}

bool error_system(GError **error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    set(error, ERROR_SYSTEM, format, arguments);
    va_end(arguments);
    return false;
}

bool error_errno(GError **error, const char *format, ...)
{
    const char *cause = g_strerror(errno);
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *doing = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return error_system(error, "%s: %s", doing, cause);
}

static bool change_code(GError **error, enum error_code code)
{
    if (error && *error) {
        (*error)->domain = JITFARM_ERROR;
        (*error)->code = code;
    }
    return false;
}

bool error_blame_input(GError **error)
{
    return change_code(error, ERROR_INPUT);
}

bool error_blame_system(GError **error)
{
    return change_code(error, ERROR_SYSTEM);
}

enum error_code error_code_of(const GError *error)
{
    if (error->domain == JITFARM_ERROR)
        return error->code;
    return error->domain == G_OPTION_ERROR ? ERROR_INPUT : ERROR_SYSTEM;
}
