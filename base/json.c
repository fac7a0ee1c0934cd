#include "base/json.h"

json_t *json_from_string(const char *string)
{
    if (!string)
        return json_null();
    g_autofree char *valid = g_utf8_make_valid(string, -1);
    return json_string(valid);
}

json_t *json_from_strv(GStrv strings)
{
    json_t *array = json_array();
    for (; strings && *strings; strings++)
        json_array_append_new(array, json_from_string(*strings));
    return array;
}

json_t *json_from_digest(const struct digest *digest)
{
    return digest_is_set(digest) ? json_string(digest->hex) : json_null();
}

char *json_copy_string(const json_t *object, const char *key)
{
    return g_strdup(json_string_value(json_object_get(object, key)));
}

bool json_to_strv(const json_t *json, GStrv *strings)
{
    if (!json_is_array(json))
        return false;
    g_auto(GStrv) result = g_new0(char *, json_array_size(json) + 1);
    for (size_t i = 0; i < json_array_size(json); i++) {
        result[i] = g_strdup(json_string_value(json_array_get(json, i)));
        if (!result[i])
            return false;
    }
    *strings = g_steal_pointer(&result);
    return true;
}

bool json_to_digest(const json_t *json, struct digest *digest)
{
    *digest = (struct digest){{0}};
    return !json || json_is_null(json) || digest_parse(json_string_value(json), digest);
}

char *json_to_text(const json_t *json)
{
    /* GLib allocates with malloc, as jansson does. */
    return json_dumps(json, JSON_COMPACT | JSON_SORT_KEYS);
}

json_t *json_from_text(struct text text, GError **error)
{
    json_error_t cause;
    json_t *json = json_loadb(text.data, text.length, JSON_REJECT_DUPLICATES, &cause);
    if (!json)
        error_input(error, "malformed JSON at line %d: %s", cause.line, cause.text);
    return json;
}

struct digest json_digest(const json_t *json)
{
    g_autofree char *text = json_to_text(json);
    return digest_of(text_of(text));
}
