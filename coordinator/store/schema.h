/* The tables of store.db. */
#pragma once

/* The SQL that takes the database from version N (its user_version) to N + 1; then NULL. Never
 * edit a released step: add one, and a test that opens a database of the version before. */
extern const char *const schema_steps[];
