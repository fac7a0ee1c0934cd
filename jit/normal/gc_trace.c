#include "jit/normal/gc_trace.h"

#include <xxhash.h>

#include "base/scan.h"

static void record(struct gc_trace *trace, uint64_t live)
{
    uint64_t words[] = {trace->hash, trace->place, live};
    trace->hash = XXH3_64bits(words, sizeof words);
}

/* Between calls, the JIT lets a dead register look live until the next label, so only the register
 * that an instruction works on is certain. */
static void end_instruction(struct gc_trace *trace)
{
    uint64_t live = trace->is_safepoint ? gc_state_hash(trace->state)
                    : trace->first_operand.length
                        ? gc_state_hash_register(trace->state, trace->first_operand)
                        : 0;
    if (live)
        record(trace, live);
    trace->is_safepoint = false;
    trace->first_operand.length = 0;
}

/* A collection can start before any instruction but those inside a run of "nogc" groups. */
static void record_if_changed(struct gc_trace *trace)
{
    if (trace->in_nogc_group != trace->last_was_nogc)
        record(trace, trace->in_nogc_group);
    else if (trace->in_nogc_group)
        return;
    if (gc_state_hash(trace->state) != trace->last_live)
        record(trace, gc_state_hash(trace->state));
    gc_state_step(trace->state);
    trace->last_live = gc_state_hash(trace->state);
}

static void end_changes(struct gc_trace *trace)
{
    if (trace->only_at_calls)
        end_instruction(trace);
    else
        record_if_changed(trace);
    gc_state_step(trace->state);
    trace->last_was_nogc = trace->in_nogc_group;
}

/* No collection can start inside a write barrier. */
static bool is_write_barrier(const struct listing_line *line)
{
    return scan_find(line->whole, "CORINFO_HELP_ASSIGN_") ||
           scan_find(line->whole, "CORINFO_HELP_CHECKED_ASSIGN_");
}

void gc_trace_instruction(struct gc_trace *trace, const struct listing_line *line, bool is_call,
                          uint32_t place)
{
    trace->last_was_nogc |= trace->place == 0 && trace->in_nogc_group;
    trace->has_interruptible_code |= !trace->in_nogc_group;
    end_changes(trace);
    trace->place = place + 1;
    if (!trace->only_at_calls)
        return;
    trace->is_safepoint = is_call && !is_write_barrier(line);
    /* The JIT follows no register through an epilog, which is a "nogc" group. */
    bool is_followed = !is_call && !trace->in_nogc_group;
    size_t length = 0;
    while (is_followed && length < line->operands.length && line->operands.data[length] > ',')
        length++;
    trace->first_operand = (struct text){line->operands.data, length};
}

void gc_trace_label(struct gc_trace *trace, const struct listing_line *line)
{
    trace->in_nogc_group = scan_find_rare(line->comment, "nogc") != NULL;
    if (trace->only_at_calls)
        end_instruction(trace);
}

void gc_trace_finish(struct gc_trace *trace)
{
    if (!trace->has_interruptible_code)
        return;
    end_changes(trace);
}
