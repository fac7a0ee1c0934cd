/* A finished join of two targets, for a terminal and for Markdown. */
#pragma once

#include "dashboards/format/markdown.h"
#include "dashboards/report/join.h"

/* The counts, and the first `most` methods that went opposite ways. Nothing if none changed. */
void join_view_markdown(struct markdown *md, const struct join *join, unsigned most);

/* `kinds` is a set of 1 << enum join_kind: those whose entries are listed. */
char *join_view_text(const struct join *join, unsigned kinds);

#define JOIN_VIEW_DISAGREEMENTS                                                                    \
    (1U << JOIN_OPPOSITE | 1U << JOIN_FIRST_ONLY | 1U << JOIN_SECOND_ONLY)
