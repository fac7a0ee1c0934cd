/* What a listing is of, in words that hold from release to release. */
#pragma once

#include "base/text.h"

/* Appends the method with its type arguments and signature, its tier, and for an OSR version the IL
 * offset where it starts. False if `listing` has no header. */
bool identity_of_listing(GString *out, struct text listing);
