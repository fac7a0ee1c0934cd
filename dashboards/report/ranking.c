#include "dashboards/report/ranking.h"

static void clear_kept_row(void *data)
{
    struct kept_row *kept = data;
    row_fini(&kept->row);
}

static void release(struct kept_row *kept)
{
    g_rc_box_release_full(kept, clear_kept_row);
}

static struct kept_row *keep(struct candidate *candidate)
{
    if (!candidate->kept) {
        const struct report_source *source = candidate->source;
        candidate->kept = g_rc_box_alloc0(sizeof(struct kept_row));
        candidate->kept->source = (struct report_source){
            g_intern_string(source->target),
            g_intern_string(source->collection),
            g_intern_string(source->file),
            source->shard,
        };
        row_copy(&candidate->kept->row, candidate->row);
    }
    return g_rc_box_acquire(candidate->kept);
}

void candidate_fini(struct candidate *candidate)
{
    g_clear_pointer(&candidate->kept, release);
}

static bool outranks(struct rank rank, const struct candidate *candidate,
                     const struct ranked *other)
{
    if (rank.preferred != other->rank.preferred)
        return rank.preferred;
    if (rank.score != other->rank.score)
        return rank.score > other->rank.score;
    if (rank.amount != other->rank.amount)
        return rank.amount > other->rank.amount;

    int order = g_strcmp0(candidate->row->method, other->kept->row.method);
    if (order == 0)
        order = strcmp(candidate->source->collection, other->kept->source.collection);
    if (order == 0)
        order = strcmp(candidate->row->context, other->kept->row.context);
    if (order == 0)
        order = g_strcmp0(candidate->source->file, other->kept->source.file);
    return order < 0;
}

/* The entry that `row` has to beat to get in, or `count` if there is a free place. */
static unsigned rival_of(const struct ranking *ranking, const struct row *row)
{
    for (unsigned i = 0; ranking->distinct_methods && row->method && i < ranking->count; i++)
        if (g_strcmp0(ranking->entries[i].kept->row.method, row->method) == 0)
            return i;
    return MIN(ranking->count, ranking->capacity - 1);
}

void ranking_offer(struct ranking *ranking, struct rank rank, struct candidate *candidate)
{
    if (ranking->count == ranking->capacity &&
        !outranks(rank, candidate, &ranking->entries[ranking->count - 1]))
        return;
    if (!ranking->entries)
        ranking->entries = g_new(struct ranked, ranking->capacity);

    unsigned place = rival_of(ranking, candidate->row);
    if (place == ranking->count)
        ranking->count++;
    else if (outranks(rank, candidate, &ranking->entries[place]))
        release(ranking->entries[place].kept);
    else
        return;
    for (; place > 0 && outranks(rank, candidate, &ranking->entries[place - 1]); place--)
        ranking->entries[place] = ranking->entries[place - 1];
    ranking->entries[place] = (struct ranked){rank, keep(candidate)};
}

void ranking_merge(struct ranking *into, const struct ranking *from)
{
    for (unsigned i = 0; i < from->count; i++) {
        struct ranked entry = from->entries[i];
        struct candidate candidate = {&entry.kept->source, &entry.kept->row, entry.kept};
        ranking_offer(into, entry.rank, &candidate);
    }
}

void ranking_fini(struct ranking *ranking)
{
    for (unsigned i = 0; i < ranking->count; i++)
        release(ranking->entries[i].kept);
    g_clear_pointer(&ranking->entries, g_free);
    ranking->count = 0;
}
