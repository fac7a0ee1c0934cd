#include "worker/jobs/counter.h"

#include <linux/perf_event.h>
#include <stdbool.h>
#include <sys/syscall.h>
#include <unistd.h>

int counter_open(uint32_t type, uint64_t event)
{
    /* This thread never calls exec, so only its children's copies ever count. */
    struct perf_event_attr attributes = {
        .size = sizeof attributes,
        .type = type,
        .config = event,
        .read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
        .disabled = 1,
        .inherit = 1,
        .enable_on_exec = 1,
        .exclude_kernel = 1,
        .exclude_hv = 1,
    };
    return (int)syscall(SYS_perf_event_open, &attributes, 0, -1, -1, PERF_FLAG_FD_CLOEXEC);
}

uint64_t counter_close(int counter)
{
    if (counter < 0)
        return 0;
    struct {
        uint64_t count;
        uint64_t enabled_ns;
        uint64_t running_ns;
    } reading;
    bool is_exact = read(counter, &reading, sizeof reading) == sizeof reading &&
                    reading.running_ns >= reading.enabled_ns;
    close(counter);
    return is_exact ? reading.count : 0;
}
