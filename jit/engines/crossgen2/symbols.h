/* Works out the name that crossgen2's map file is likely to give to a method. */
#pragma once

#include "base/text.h"

/* From the arguments that select the method, as in struct crossgen2_attempt, to a symbol such as
 * "My_Lib_Shapes_Box_1<Int32>__Get_0". crossgen2 numbers names that would clash, which cannot
 * always be foreseen, so check the result against the code. NULL if there is no good guess. */
char *symbols_guess(struct text repro);
