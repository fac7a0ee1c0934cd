#include "jit/model/notice.h"

#include "base/json.h"
#include "base/names.h"

static const char *const kind_names[] = {"failure", "warning", "skip", "note", NULL};

json_t *notice_to_json(enum notice_kind kind, const char *text)
{
    return json_pack("{ss so}", "kind", kind_names[kind], "text", json_from_string(text));
}

bool notice_from_json(const json_t *json, enum notice_kind *kind, const char **text)
{
    int index = names_find(kind_names, json_string_value(json_object_get(json, "kind")));
    *kind = MAX(index, 0);
    *text = json_string_value(json_object_get(json, "text"));
    return index >= 0 && *text;
}
