#include "jit/normal/line_diff.h"

#include <git2.h>

struct receiver {
    line_diff_hunk_fn on_hunk;
    line_diff_line_fn on_line;
    void *data;
};

/* git counts from 1, but names an empty range by the line before it. */
static unsigned first_index(int start, int lines)
{
    return (unsigned)(lines ? start - 1 : start);
}

static int pass_hunk(const git_diff_delta *delta G_GNUC_UNUSED, const git_diff_hunk *hunk,
                     void *data)
{
    const struct receiver *receiver = data;
    struct line_hunk lines = {
        .first = {first_index(hunk->old_start, hunk->old_lines),
                  first_index(hunk->new_start, hunk->new_lines)},
        .count = {(unsigned)hunk->old_lines, (unsigned)hunk->new_lines},
    };
    receiver->on_hunk(&lines, receiver->data);
    return 0;
}

static int pass_line(const git_diff_delta *delta G_GNUC_UNUSED,
                     const git_diff_hunk *hunk G_GNUC_UNUSED, const git_diff_line *line, void *data)
{
    const struct receiver *receiver = data;
    bool removed = line->origin == GIT_DIFF_LINE_DELETION;
    if (!removed && line->origin != GIT_DIFF_LINE_ADDITION && line->origin != GIT_DIFF_LINE_CONTEXT)
        return 0;
    struct text rest = {line->content, line->content_len};
    struct text content = rest;
    text_next_line(&rest, &content);
    receiver->on_line(line->origin, (unsigned)(removed ? line->old_lineno : line->new_lineno) - 1,
                      content, receiver->data);
    return 0;
}

static void *start_libgit2(void *unused)
{
    git_libgit2_init();
    return unused;
}

void line_diff(const struct text texts[SIDE_COUNT], unsigned context_lines,
               line_diff_hunk_fn on_hunk, line_diff_line_fn on_line, void *data)
{
    static GOnce started = G_ONCE_INIT;
    g_once(&started, start_libgit2, NULL);

    git_diff_options options;
    git_diff_options_init(&options, GIT_DIFF_OPTIONS_VERSION);
    options.flags = GIT_DIFF_FORCE_TEXT;
    options.context_lines = MIN(context_lines, (unsigned)INT_MAX / 4);
    struct receiver receiver = {on_hunk, on_line, data};
    /* Our callbacks never stop it, so it fails only when memory runs out. */
    if (git_diff_buffers(texts[SIDE_BASE].data, texts[SIDE_BASE].length, NULL,
                         texts[SIDE_DIFF].data, texts[SIDE_DIFF].length, NULL, &options, NULL, NULL,
                         pass_hunk, on_line ? pass_line : NULL, &receiver) < 0)
        g_error("cannot compare two texts: %s", git_error_last()->message);
}

static void collect_edit(const struct line_hunk *hunk, void *edits)
{
    g_array_append_vals(edits, hunk, 1);
}

GArray *line_diff_edits(const struct text texts[SIDE_COUNT])
{
    GArray *edits = g_array_new(FALSE, FALSE, sizeof(struct line_hunk));
    line_diff(texts, 0, collect_edit, NULL, edits);
    return edits;
}
