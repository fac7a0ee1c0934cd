/* Counts an event, through perf_event_open(2), in the programs that this thread starts. */
#pragma once

#include <stdint.h>

/* `type` and `event` are those of <linux/perf_event.h>. -1 if the machine does not give it. */
int counter_open(uint32_t type, uint64_t event);

/* The count in user space of the programs that have ended since. 0 for a counter of -1, and for
 * one that had to share the hardware, which makes its count a guess. */
uint64_t counter_close(int counter);
