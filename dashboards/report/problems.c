#include "dashboards/report/problems.h"

static unsigned hash_problem(const void *data)
{
    const struct problem *problem = data;
    return g_str_hash(problem->note ? problem->note : "") + 2 * problem->outcome + problem->side;
}

static int compare_keys(const struct problem *one, const struct problem *other)
{
    if (one->side != other->side)
        return one->side == SIDE_DIFF ? -1 : 1;
    if (one->outcome != other->outcome)
        return one->outcome < other->outcome ? -1 : 1;
    return g_strcmp0(one->note, other->note);
}

static gboolean keys_are_equal(const void *one, const void *other)
{
    return compare_keys(one, other) == 0;
}

static void free_problem(void *data)
{
    struct problem *problem = data;
    ranking_fini(&problem->first);
    g_free(problem->note);
    g_free(problem);
}

void problems_init(struct problems *problems)
{
    problems->by_key = g_hash_table_new(hash_problem, keys_are_equal);
    problems->sorted = g_ptr_array_new_with_free_func(free_problem);
}

void problems_fini(struct problems *problems)
{
    g_hash_table_unref(problems->by_key);
    g_ptr_array_unref(problems->sorted);
}

void problems_offer(struct problems *problems, struct candidate *candidate)
{
    FOR_EACH_SIDE (side) {
        const struct row_side *result = &candidate->row->sides[side];
        if (result->outcome == OUTCOME_COMPILED || result->outcome == OUTCOME_ABSENT)
            continue;
        struct problem key = {side, result->outcome, result->note, 0, {.capacity = 1}};
        struct problem *problem = g_hash_table_lookup(problems->by_key, &key);
        if (!problem) {
            problem = g_memdup2(&key, sizeof key);
            problem->note = g_strdup(key.note);
            g_hash_table_add(problems->by_key, problem);
            g_ptr_array_add(problems->sorted, problem);
        }
        problem->count++;
        ranking_offer(&problem->first, (struct rank){0}, candidate);
    }
}

/* A crash or other failure ranks above the contexts that it left unreached, however many those
 * are. */
static int urgency_of(const struct problem *problem)
{
    if (outcome_is_failure(problem->outcome))
        return problem->outcome == OUTCOME_UNREACHED ? 2 : 3;
    return problem->outcome == OUTCOME_DAMAGED;
}

static int compare_problems(const void *one_entry, const void *other_entry)
{
    const struct problem *one = *(struct problem *const *)one_entry;
    const struct problem *other = *(struct problem *const *)other_entry;
    if (urgency_of(one) != urgency_of(other))
        return urgency_of(other) - urgency_of(one);
    if (one->count != other->count)
        return one->count > other->count ? -1 : 1;
    return compare_keys(one, other);
}

void problems_sort(struct problems *problems)
{
    g_ptr_array_sort(problems->sorted, compare_problems);
}
