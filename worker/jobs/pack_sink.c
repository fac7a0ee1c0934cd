#include "worker/jobs/pack_sink.h"

#include "jit/listing/listing_check.h"

static void add(struct context_sink *sink, const struct context_entry *entry, struct text printed)
{
    struct pack_sink *pack = (struct pack_sink *)sink;
    pack_writer_add(pack->writer, entry, printed);
    blame_add_outcome(pack->blame, entry->context, entry->outcome, entry->note);
    if (entry->outcome == OUTCOME_COMPILED && !listing_adds_up(printed)) {
        g_autofree char *what =
            g_strdup_printf("the listing of %s lacks some lines", entry->context);
        /* Not its text, which may hold addresses that differ from process to process. */
        unsigned lines = 0;
        for (struct text line; text_next_line(&printed, &line);)
            lines++;
        g_autofree char *fact = g_strdup_printf("%s has %u lines", entry->context, lines);
        blame_add(pack->blame, fact, what);
    }
}

static void set_ending(struct context_sink *sink, enum engine_ending ending, const char *message)
{
    struct pack_sink *pack = (struct pack_sink *)sink;
    pack_writer_set_ending(pack->writer, ending, message);
    blame_add_death(pack->blame, "the engine died", message);
    g_free(pack->death);
    pack->death = g_strdup(message);
}

static void add_doubt(struct context_sink *sink, const char *what)
{
    blame_add(((struct pack_sink *)sink)->blame, what, what);
}

void pack_sink_init(struct pack_sink *sink, struct blame *blame)
{
    *sink = (struct pack_sink){{add, set_ending, add_doubt}, pack_writer_new(), blame, NULL};
}

bool pack_sink_publish(struct pack_sink *sink, const struct workspace *workspace, json_t *result,
                       const char *name, GError **error)
{
    g_autoptr(GBytes) bytes = pack_writer_finish(sink->writer);
    return workspace_publish(workspace, bytes, result, name, error);
}

void pack_sink_fini(struct pack_sink *sink)
{
    pack_writer_free(sink->writer);
    g_free(sink->death);
}
