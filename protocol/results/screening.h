/* What marks the results of a screened run. The texts are stored, so keep them as they are. */
#pragma once

/* How many of a shard's contexts that the screen finds unchanged go to the sides all the same. */
#define SCREENING_SAMPLE_SIZE 25

/* The diff's note in a `same` row that the diff side did not compile. */
#define SCREENING_NOTE_BASE_FIGURES "screened out; has the base's figures"
#define SCREENING_NOTE_SIZE_ONLY "screened out; has only its size"

/* Opens a shard's NOTICE_FAILURE if the sides differ where the screen found no difference. */
#define SCREENING_HID "the screen hid a difference"
