/* The C# compiler numbers the names that it makes up for lambdas, closures, local functions and
 * state machines, as in "<Main>b__3_0". An edit elsewhere in the type changes those numbers. These
 * find them as a JIT prints them, and as an engine may with "_" for punctuation. */
#pragma once

#include "base/text.h"

/* Appends `text` without the numbers. Returns whether it had any. */
bool generated_names_erase(GString *out, struct text text);

/* Appends `text` with the numbers that `model` has in the same places. If the two do not have the
 * same kinds of names in the same order, it appends `text` as it is. */
void generated_names_renumber(GString *out, struct text text, struct text model);
