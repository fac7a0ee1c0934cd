/* Patterns that are one edit with small variations form a family, which is named in words.
 * docs/patterns.md lists the families; change both together. */
#pragma once

/* The family of a pattern, as "more calls". Two patterns are of one family if their words are
 * equal. The words may quote the listing, so they are untrusted text. The caller frees them. */
char *family_words(const char *pattern);

/* What often makes that edit, as "a shared tail is copied"; or NULL. */
const char *family_usual_cause(const char *words);
