/* Counts an event, through perf_event_open(2), in the programs that this thread starts. */
#pragma once

#include <stdint.h>

/* `type` and `event` are those of <linux/perf_event.h>. -1 if the machine does not give it. */
int counter_open(uint32_t type, uint64_t event);

/* The user-space events of the programs that have ended since the counter was opened. 0 if the
 * counter is -1, or had to share the hardware and so has only an estimate. */
uint64_t counter_close(int counter);
