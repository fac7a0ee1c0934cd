#include "protocol/plan/plan.h"

#include "base/names.h"

#define KIND_KEY "joint_job"
#define SETTINGS_KEY "joint_settings"

static const char *const priority_names[] = {"nightly", "normal", "pull-request", NULL};
static const char *const side_names[] = {"base", "diff", NULL};

static void free_one_toolchain(struct plan_toolchain *toolchain)
{
    toolchain_fini(&toolchain->toolchain);
    g_free(toolchain->label);
    g_free(toolchain->host);
    g_free(toolchain->jit_version);
    g_free(toolchain->program_path);
    g_free(toolchain->jit_path);
    g_strfreev(toolchain->typed_arguments);
    g_free(toolchain->instruction_level);
    g_free(toolchain);
}

static void free_toolchain(void *data)
{
    struct plan_toolchain *toolchain = data;
    g_clear_pointer(&toolchain->screen, free_one_toolchain);
    free_one_toolchain(toolchain);
}

static void free_collection(void *data)
{
    struct plan_collection *collection = data;
    g_free(collection->name);
    g_free(collection->path);
    g_strfreev(collection->reference_folders);
    g_free(collection->diff_path);
    g_strfreev(collection->diff_reference_folders);
    g_free(collection);
}

static void free_shard(void *data)
{
    struct plan_shard *shard = data;
    FOR_EACH_SIDE (side)
        shard_input_fini(&shard->inputs[side]);
    g_free(shard);
}

static void free_notice(void *data)
{
    struct plan_notice *notice = data;
    g_free(notice->text);
    g_free(notice);
}

struct plan *plan_new(void)
{
    struct plan *plan = g_new(struct plan, 1);
    *plan = (struct plan){
        .toolchains = g_ptr_array_new_with_free_func(free_toolchain),
        .collections = g_ptr_array_new_with_free_func(free_collection),
        .shards = g_ptr_array_new_with_free_func(free_shard),
        .notices = g_ptr_array_new_with_free_func(free_notice),
        .kind = PLAN_DEFAULT_KIND,
        .use_cache = true,
        .mask_addresses = true,
        .priority = PLAN_NORMAL,
    };
    return plan;
}

void plan_free(struct plan *plan)
{
    if (!plan)
        return;
    g_ptr_array_unref(plan->toolchains);
    g_ptr_array_unref(plan->collections);
    g_ptr_array_unref(plan->shards);
    g_ptr_array_unref(plan->notices);
    json_decref(plan->settings);
    g_strfreev(plan->methods);
    g_free(plan->title);
    g_free(plan->submitter);
    g_free(plan->series);
    g_free(plan);
}

static void *append_zeroes(GPtrArray *array, size_t size)
{
    void *element = g_malloc0(size);
    g_ptr_array_add(array, element);
    return element;
}

struct plan_toolchain *plan_add_toolchain(struct plan *plan)
{
    return append_zeroes(plan->toolchains, sizeof(struct plan_toolchain));
}

struct plan_collection *plan_add_collection(struct plan *plan)
{
    return append_zeroes(plan->collections, sizeof(struct plan_collection));
}

struct plan_shard *plan_add_shard(struct plan *plan)
{
    return append_zeroes(plan->shards, sizeof(struct plan_shard));
}

void plan_drop_screens(struct plan *plan)
{
    if (!g_str_equal(plan->kind, PLAN_SCREENED_KIND))
        return;
    plan->kind = PLAN_DEFAULT_KIND;
    for (unsigned i = 0; i < plan->toolchains->len; i++) {
        struct plan_toolchain *toolchain = plan->toolchains->pdata[i];
        g_clear_pointer(&toolchain->screen, free_one_toolchain);
    }
}

static void append_notice(struct plan *plan, enum notice_kind kind, const char *text)
{
    struct plan_notice *notice = append_zeroes(plan->notices, sizeof *notice);
    *notice = (struct plan_notice){kind, g_strdup(text)};
}

void plan_add_notice(struct plan *plan, enum notice_kind kind, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    for (unsigned i = 0; i < plan->notices->len; i++)
        if (g_str_equal(((struct plan_notice *)plan->notices->pdata[i])->text, text))
            return;
    append_notice(plan, kind, text);
}

struct report_source plan_source_of(const struct plan *plan, unsigned shard)
{
    const struct toolchain *toolchain = &plan_toolchain_of(plan, shard, SIDE_BASE)->toolchain;
    return (struct report_source){
        .target = toolchain->target->name,
        .collection = plan_collection_of(plan, shard)->name,
        .file = toolchain->engine->has_numbered_contexts
                    ? NULL
                    : plan_input_of(plan, shard, SIDE_BASE)->name,
        .shard = shard,
    };
}

static json_t *one_toolchain_json(const struct plan_toolchain *from)
{
    json_t *json = toolchain_to_json(&from->toolchain);
    json_object_set_new(json, "side", json_string(side_names[from->side]));
    json_object_set_new(json, "label", json_from_string(from->label));
    json_object_set_new(json, "host", json_from_string(from->host));
    json_object_set_new(json, "jit_version", json_from_string(from->jit_version));
    json_object_set_new(json, "jit_digest", json_from_digest(&from->jit_digest));
    json_object_set_new(json, "program_path", json_from_string(from->program_path));
    json_object_set_new(json, "jit_path", json_from_string(from->jit_path));
    json_object_set_new(json, "typed_arguments", json_from_strv(from->typed_arguments));
    if (from->instruction_level)
        json_object_set_new(json, "instruction_level", json_from_string(from->instruction_level));
    return json;
}

static json_t *toolchain_json(const void *element)
{
    const struct plan_toolchain *from = element;
    json_t *json = one_toolchain_json(from);
    if (from->screen)
        json_object_set_new(json, "screen", one_toolchain_json(from->screen));
    return json;
}

static json_t *collection_json(const void *element)
{
    const struct plan_collection *from = element;
    json_t *json = json_pack("{si si so so so}", "damaged_files", from->damaged_files,
                             "incomplete_files", from->incomplete_files, "name",
                             json_from_string(from->name), "path", json_from_string(from->path),
                             "reference_folders", json_from_strv(from->reference_folders));
    if (from->is_workload)
        json_object_set_new(json, "is_workload", json_true());
    if (from->diff_path) {
        json_object_set_new(json, "diff_path", json_from_string(from->diff_path));
        json_object_set_new(json, "diff_reference_folders",
                            json_from_strv(from->diff_reference_folders));
    }
    return json;
}

static bool has_two_inputs(const struct plan_shard *shard)
{
    return !shard_input_equal(&shard->inputs[SIDE_BASE], &shard->inputs[SIDE_DIFF]);
}

static json_t *shard_json(const void *element)
{
    const struct plan_shard *from = element;
    return json_pack("{si s[ii] so so* sI}", "collection", from->collection, "toolchains",
                     from->toolchains[SIDE_BASE], from->toolchains[SIDE_DIFF], "input",
                     shard_input_to_json(&from->inputs[SIDE_BASE]), "diff_input",
                     has_two_inputs(from) ? shard_input_to_json(&from->inputs[SIDE_DIFF]) : NULL,
                     "cost_ms", (json_int_t)from->cost_ms);
}

static json_t *notice_json(const void *element)
{
    const struct plan_notice *from = element;
    return notice_to_json(from->kind, from->text);
}

static json_t *list_json(const GPtrArray *list, json_t *(*element_json)(const void *))
{
    json_t *array = json_array();
    for (unsigned i = 0; i < list->len; i++)
        json_array_append_new(array, element_json(list->pdata[i]));
    return array;
}

static int lowest_format(const struct plan *plan)
{
    static const char *const first_kinds[] = {PLAN_DEFAULT_KIND, JOB_BINARY, JOB_REPLAY, JOB_TIMING,
                                              NULL};
    bool fits = g_strv_contains(first_kinds, plan->kind) && !plan->methods;
    for (unsigned i = 0; fits && i < plan->shards->len; i++)
        fits = !has_two_inputs(plan_shard_at(plan, i)) &&
               !plan_input_of(plan, i, SIDE_BASE)->settings &&
               !plan_toolchain_of(plan, i, SIDE_DIFF)->instruction_level;
    return fits ? 1 : PLAN_FORMAT;
}

json_t *plan_to_json(const struct plan *plan)
{
    const char *kind = g_str_equal(plan->kind, PLAN_DEFAULT_KIND) ? NULL : plan->kind;
    json_t *json = json_pack("{si ss? sb sb ss}", "format", lowest_format(plan), KIND_KEY, kind,
                             "use_cache", plan->use_cache, "mask_addresses", plan->mask_addresses,
                             "priority", priority_names[plan->priority]);
    json_object_set_new(json, "title", json_from_string(plan->title));
    json_object_set_new(json, "submitter", json_from_string(plan->submitter));
    json_object_set_new(json, "series", json_from_string(plan->series));
    json_object_set_new(json, "follows", json_integer(plan->follows));
    json_object_set_new(json, SETTINGS_KEY, json_deep_copy(plan->settings));
    job_spec_with_methods(json, plan->methods);
    json_object_set_new(json, "toolchains", list_json(plan->toolchains, toolchain_json));
    json_object_set_new(json, "collections", list_json(plan->collections, collection_json));
    json_object_set_new(json, "shards", list_json(plan->shards, shard_json));
    json_object_set_new(json, "notices", list_json(plan->notices, notice_json));
    return json;
}

const char *plan_priority_name(enum plan_priority priority)
{
    return priority_names[priority];
}

bool plan_priority_parse(const char *name, enum plan_priority *priority, GError **error)
{
    int index = names_find(priority_names, name);
    if (index < 0)
        return error_input(error, "--priority is pull-request, normal or nightly");
    *priority = index;
    return true;
}

static bool read_one_toolchain(struct plan_toolchain *to, const json_t *json)
{
    int side = names_find(side_names, json_string_value(json_object_get(json, "side")));
    to->side = MAX(side, 0);
    to->label = json_copy_string(json, "label");
    to->host = json_copy_string(json, "host");
    to->jit_version = json_copy_string(json, "jit_version");
    to->program_path = json_copy_string(json, "program_path");
    to->jit_path = json_copy_string(json, "jit_path");
    to->instruction_level = json_copy_string(json, "instruction_level");
    return side >= 0 && to->label && to->host && to->program_path && to->jit_path &&
           toolchain_from_json(&to->toolchain, json, ERROR_NOT_NEEDED) &&
           json_to_digest(json_object_get(json, "jit_digest"), &to->jit_digest) &&
           json_to_strv(json_object_get(json, "typed_arguments"), &to->typed_arguments);
}

static bool read_toolchain(struct plan *plan, json_t *json)
{
    struct plan_toolchain *to = plan_add_toolchain(plan);
    const json_t *screen = json_object_get(json, "screen");
    if (screen)
        to->screen = g_new0(struct plan_toolchain, 1);
    return read_one_toolchain(to, json) && (!screen || read_one_toolchain(to->screen, screen));
}

struct plan_toolchain *plan_copy_toolchain(struct plan *plan, const struct plan_toolchain *from)
{
    json_auto_t *json = one_toolchain_json(from);
    read_toolchain(plan, json);
    return plan->toolchains->pdata[plan->toolchains->len - 1];
}

static bool read_collection(struct plan *plan, json_t *json)
{
    struct plan_collection *to = plan_add_collection(plan);
    to->name = json_copy_string(json, "name");
    to->path = json_copy_string(json, "path");
    to->damaged_files = (unsigned)json_integer_value(json_object_get(json, "damaged_files"));
    to->incomplete_files = (unsigned)json_integer_value(json_object_get(json, "incomplete_files"));
    to->is_workload = json_is_true(json_object_get(json, "is_workload"));
    to->diff_path = json_copy_string(json, "diff_path");
    return to->name && to->path &&
           (!to->diff_path || json_to_strv(json_object_get(json, "diff_reference_folders"),
                                           &to->diff_reference_folders)) &&
           json_to_strv(json_object_get(json, "reference_folders"), &to->reference_folders);
}

static bool read_shard(struct plan *plan, json_t *json)
{
    struct plan_shard *to = plan_add_shard(plan);
    json_t *input;
    json_int_t cost_ms;
    if (json_unpack(json, "{si s[ii] so sI}", "collection", &to->collection, "toolchains",
                    &to->toolchains[SIDE_BASE], &to->toolchains[SIDE_DIFF], "input", &input,
                    "cost_ms", &cost_ms) != 0)
        return false;
    to->cost_ms = (uint64_t)cost_ms;
    const json_t *diff_input = json_object_get(json, "diff_input");
    return cost_ms >= 0 && cost_ms <= UINT32_MAX && to->collection < plan->collections->len &&
           to->toolchains[SIDE_BASE] < plan->toolchains->len &&
           to->toolchains[SIDE_DIFF] < plan->toolchains->len &&
           shard_input_from_json(&to->inputs[SIDE_BASE], input, ERROR_NOT_NEEDED) &&
           shard_input_from_json(&to->inputs[SIDE_DIFF], diff_input ? diff_input : input,
                                 ERROR_NOT_NEEDED);
}

static bool read_notice(struct plan *plan, json_t *json)
{
    enum notice_kind kind;
    const char *text;
    if (!notice_from_json(json, &kind, &text))
        return false;
    append_notice(plan, kind, text);
    return true;
}

static bool read_list(struct plan *plan, const json_t *json, const char *key,
                      bool (*read_element)(struct plan *, json_t *), GError **error)
{
    const json_t *array = json_object_get(json, key);
    if (!json_is_array(array) || json_array_size(array) > PLAN_MAX_SHARDS)
        return error_input(error, "a plan needs a list of at most %d %s", PLAN_MAX_SHARDS, key);
    for (size_t i = 0; i < json_array_size(array); i++)
        if (!read_element(plan, json_array_get(array, i)))
            return error_input(error, "entry %zu of the plan's %s is malformed", i + 1, key);
    return true;
}

static bool read_methods(struct plan *plan, const json_t *json, GError **error)
{
    const json_t *methods = json_object_get(json, "methods");
    return !methods || json_to_strv(methods, &plan->methods) ||
           error_input(error, "a plan's methods must be a list of strings");
}

struct plan *plan_from_json(const json_t *json, GError **error)
{
    json_int_t format = json_integer_value(json_object_get(json, "format"));
    if (format < 1 || format > PLAN_FORMAT) {
        error_input(error,
                    "the plan is not of format 1 to %d; use one version of jitfarm throughout",
                    PLAN_FORMAT);
        return NULL;
    }
    struct plan *plan = plan_new();
    const char *kind = json_string_value(json_object_get(json, KIND_KEY));
    if (kind)
        plan->kind = g_intern_string(kind);
    plan->use_cache = !json_is_false(json_object_get(json, "use_cache"));
    plan->mask_addresses = !json_is_false(json_object_get(json, "mask_addresses"));
    plan->title = json_copy_string(json, "title");
    plan->submitter = json_copy_string(json, "submitter");
    plan->series = json_copy_string(json, "series");
    plan->follows = json_integer_value(json_object_get(json, "follows"));
    plan->settings = json_deep_copy(json_object_get(json, SETTINGS_KEY));
    if (!plan_priority_parse(json_string_value(json_object_get(json, "priority")), &plan->priority,
                             error) ||
        !read_methods(plan, json, error) ||
        !read_list(plan, json, "toolchains", read_toolchain, error) ||
        !read_list(plan, json, "collections", read_collection, error) ||
        !read_list(plan, json, "shards", read_shard, error) ||
        !read_list(plan, json, "notices", read_notice, error))
        g_clear_pointer(&plan, plan_free);
    return plan;
}

struct plan *plan_copy(const struct plan *plan)
{
    json_auto_t *json = plan_to_json(plan);
    return plan_from_json(json, ERROR_NOT_NEEDED);
}

bool plan_check_place(const struct plan *plan, const char *target, const char *collection,
                      GError **error)
{
    g_autoptr(GPtrArray) targets = g_ptr_array_new();
    g_autoptr(GPtrArray) collections = g_ptr_array_new();
    for (unsigned shard = 0; shard < plan->shards->len; shard++) {
        const char *name = plan_source_of(plan, shard).target;
        if (!g_ptr_array_find(targets, name, NULL))
            g_ptr_array_add(targets, (void *)name);
    }
    for (unsigned i = 0; i < plan->collections->len; i++)
        g_ptr_array_add(collections, ((struct plan_collection *)plan->collections->pdata[i])->name);
    g_ptr_array_add(targets, NULL);
    g_ptr_array_add(collections, NULL);
    return (!target || names_choose("target", target, (void *)targets->pdata, error) >= 0) &&
           (!collection ||
            names_choose("collection", collection, (void *)collections->pdata, error) >= 0);
}
