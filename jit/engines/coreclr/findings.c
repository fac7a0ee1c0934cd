#include "jit/engines/coreclr/findings.h"

#include "base/scan.h"
#include "jit/analysis/compare.h"

struct finding {
    struct context_entry entry; /* its strings are in `strings` */
    GString *listing;
};

struct findings {
    GHashTable *by_context; /* of struct finding */
    GStringChunk *strings;
    const char *death;
    struct comparer *comparer;
};

static void free_finding(void *data)
{
    struct finding *finding = data;
    g_string_free(finding->listing, TRUE);
    g_free(finding);
}

static struct text listing_of(const struct finding *finding)
{
    return (struct text){finding->listing->str, finding->listing->len};
}

struct findings *findings_new(void)
{
    struct findings *findings = g_new(struct findings, 1);
    *findings =
        (struct findings){g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_finding),
                          g_string_chunk_new(64 * 1024), NULL, comparer_new(true)};
    comparer_skip_estimates(findings->comparer);
    return findings;
}

void findings_free(struct findings *findings)
{
    if (!findings)
        return;
    g_hash_table_unref(findings->by_context);
    g_string_chunk_free(findings->strings);
    comparer_free(findings->comparer);
    g_free(findings);
}

static const char *keep(struct findings *findings, const char *text)
{
    return text ? g_string_chunk_insert(findings->strings, text) : NULL;
}

void findings_add(struct findings *findings, const struct context_entry *entry, struct text listing)
{
    if (findings_has(findings, entry->context))
        return;
    struct finding *finding = g_new(struct finding, 1);
    finding->entry = (struct context_entry){.context = keep(findings, entry->context),
                                            .repro = keep(findings, entry->repro),
                                            .method = keep(findings, entry->method),
                                            .outcome = entry->outcome,
                                            .note = keep(findings, entry->note)};
    finding->listing = g_string_new_len(listing.data, (gssize)listing.length);
    g_hash_table_insert(findings->by_context, (char *)finding->entry.context, finding);
}

bool findings_has(const struct findings *findings, const char *context)
{
    return g_hash_table_contains(findings->by_context, context);
}

void findings_set_death(struct findings *findings, const char *message)
{
    findings->death = keep(findings, message);
}

bool findings_agree(struct findings *findings, struct text one, struct text other)
{
    if (scan_same(one, other))
        return true;
    struct row row = {.sides = {{.outcome = OUTCOME_COMPILED}, {.outcome = OUTCOME_COMPILED}}};
    comparer_fill_row(findings->comparer, &row, (struct text[]){one, other});
    /* Damage is no matter of stability. The comparison of the two sides reports it. */
    bool agrees = row.status != STATUS_CHANGED && row.status != STATUS_GC_ONLY;
    row_fini(&row);
    return agrees;
}

/* A failure stands, even if only one run had it. */
static void doubt(struct finding *finding, const char *why)
{
    if (finding->entry.outcome != OUTCOME_COMPILED)
        return;
    finding->entry.outcome = OUTCOME_UNSTABLE;
    finding->entry.note = why;
}

#define NOT_ALWAYS_COMPILED "only some runs of this side compiled it"

void findings_confirm(struct findings *findings, struct findings *again)
{
    GHashTableIter iterator;
    void *value;
    g_hash_table_iter_init(&iterator, findings->by_context);
    while (g_hash_table_iter_next(&iterator, NULL, &value))
        if (!findings_has(again, ((struct finding *)value)->entry.context))
            doubt(value, NOT_ALWAYS_COMPILED);

    g_hash_table_iter_init(&iterator, again->by_context);
    while (g_hash_table_iter_next(&iterator, NULL, &value)) {
        struct finding *later = value;
        struct finding *earlier = g_hash_table_lookup(findings->by_context, later->entry.context);
        if (!earlier || outcome_is_failure(later->entry.outcome)) {
            doubt(later, NOT_ALWAYS_COMPILED);
            g_hash_table_remove(findings->by_context, later->entry.context);
            findings_add(findings, &later->entry, listing_of(later));
        } else if (later->entry.outcome != earlier->entry.outcome) {
            doubt(earlier, NOT_ALWAYS_COMPILED);
        } else if (earlier->entry.outcome == OUTCOME_COMPILED &&
                   !findings_agree(findings, listing_of(earlier), listing_of(later))) {
            doubt(earlier, "its code differs between runs of this side");
        }
    }
    if (!findings->death)
        findings_set_death(findings, again->death);
    findings_free(again);
}

void findings_visit(const struct findings *findings,
                    void (*on_listing)(struct text listing, void *data), void *data)
{
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, findings->by_context);
    for (void *finding; g_hash_table_iter_next(&iterator, NULL, &finding);)
        if (listing_of(finding).length > 0)
            on_listing(listing_of(finding), data);
}

/* A pack is quickest to read in this order. */
static int compare_findings(const void *one, const void *other)
{
    const struct context_entry *left = &((const struct finding *)one)->entry;
    const struct context_entry *right = &((const struct finding *)other)->entry;
    int order = strcmp(left->repro, right->repro);
    return order ? order : strcmp(left->context, right->context);
}

void findings_hand_over(const struct findings *findings, struct context_sink *sink)
{
    g_autoptr(GList) all =
        g_list_sort(g_hash_table_get_values(findings->by_context), compare_findings);
    for (const GList *link = all; link; link = link->next) {
        const struct finding *finding = link->data;
        sink->add(sink, &finding->entry, listing_of(finding));
    }
    if (findings->death)
        sink->set_ending(sink, ENDING_DIED, findings->death);
}
