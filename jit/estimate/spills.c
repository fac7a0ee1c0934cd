#include "jit/estimate/spills.h"

#include <math.h>

#define STILL_WEIGHT 0.02 /* a share of the weight that counts as no change */
#define INT_BYTES 4
#define WORD_BYTES 8

/* One use of one place in the frame. */
struct access {
    int64_t offset;
    uint32_t step;
    uint32_t block;
    uint32_t calls_before;
    enum stack_use use;
    uint8_t width_bytes;
    bool in_prolog;
    bool pins_slot; /* it proves that the slot is no spill slot */
};

/* The accesses at one offset, in the order of the code. */
struct slot {
    const struct access *accesses;
    uint32_t count;
    int64_t end_offset; /* the end of the struct that may start here */
    bool pinned;
    bool stored_in_prolog;
    bool stored_in_body;
    bool read;
};

/* Locals are addressed from the frame pointer if there is one. The stack pointer then serves only
 * saved registers and outgoing arguments. */
static enum stack_base frame_base(const struct code *code)
{
    return code->has_frame_pointer ? BASE_FRAME_POINTER : BASE_STACK_POINTER;
}

static bool stores_what_was_just_written(const struct code *code, uint32_t index)
{
    if (index == 0)
        return false;
    const struct instruction *previous = &code_step(code, index - 1)->instruction;
    return previous->stack_use != STACK_STORE &&
           previous->first_register == code_step(code, index)->instruction.first_register;
}

/* Of the prolog, only the storing of arguments matters. It also zeroes the frame, saves vector
 * registers and sets the security cookie. */
static bool is_of_interest(const struct code *code, uint32_t index)
{
    const struct instruction *instruction = &code_step(code, index)->instruction;
    if (index >= code->prolog_steps)
        return instruction->stack_use != STACK_NONE;
    return instruction->stack_use == STACK_STORE && instruction->width_bytes <= WORD_BYTES &&
           !stores_what_was_just_written(code, index);
}

static bool stores_two_words(const struct code *code, uint32_t index)
{
    const struct instruction *first = &code_step(code, index)->instruction;
    if (first->pair || index + 1 == code->steps->len || code_step(code, index + 1)->starts_group)
        return first->pair;
    const struct instruction *second = &code_step(code, index + 1)->instruction;
    return second->stack_use == STACK_STORE && second->stack_base == first->stack_base &&
           second->stack_offset == (int64_t)first->stack_offset + WORD_BYTES &&
           second->first_register != first->first_register;
}

/* Whether the step stores a struct: one that came in two registers, as an argument or a call's
 * result, or one that is copied from memory more than a word at a time. */
static bool stores_struct(const struct code *code, uint32_t index)
{
    const struct instruction *store = &code_step(code, index)->instruction;
    if (store->stack_use != STACK_STORE || index == 0)
        return false;
    const struct instruction *previous = &code_step(code, index - 1)->instruction;
    if (index < code->prolog_steps || previous->transfer == TRANSFER_CALL)
        return stores_two_words(code, index);
    return (store->pair || store->width_bytes > WORD_BYTES) && previous->loads &&
           stores_what_was_just_written(code, index);
}

static void add_accesses(GArray *accesses, const struct code *code, struct access access)
{
    const struct instruction *instruction = &code_step(code, access.step)->instruction;
    access.offset = instruction->stack_offset;
    access.use = instruction->stack_use;
    access.width_bytes = instruction->width_bytes;
    /* The code does not show a struct's size, so assume two words, the size of a span. */
    if (access.use == STACK_ADDRESS || stores_struct(code, access.step)) {
        access.pins_slot = true;
        access.width_bytes = MAX(access.width_bytes, WORD_BYTES + 1);
    }
    /* A register is spilled as at least an int; anything narrower is a small struct or a field. */
    access.pins_slot |= access.use != STACK_READ && access.width_bytes < INT_BYTES;
    g_array_append_val(accesses, access);
    if (instruction->pair) {
        access.offset += instruction->width_bytes;
        access.width_bytes = instruction->width_bytes;
        g_array_append_val(accesses, access);
    }
}

static GArray *list_accesses(const struct code *code, const struct graph *graph,
                             const struct dominators *dominators)
{
    GArray *accesses = g_array_new(false, false, sizeof(struct access));
    enum stack_base base = frame_base(code);
    struct access access = {0};
    for (; access.block < graph_exit(graph); access.block++) {
        /* What an exception handler uses cannot be kept in a register. */
        access.pins_slot =
            !dominators_reached(dominators, access.block) || access.step >= graph->finally_step;
        for (; access.step < graph->first_steps[access.block + 1]; access.step++) {
            const struct instruction *instruction = &code_step(code, access.step)->instruction;
            access.in_prolog = access.step < code->prolog_steps;
            if (instruction->stack_base == base && is_of_interest(code, access.step))
                add_accesses(accesses, code, access);
            access.calls_before += instruction->transfer == TRANSFER_CALL;
        }
    }
    return accesses;
}

static int compare_accesses(const void *left, const void *right)
{
    const struct access *a = left;
    const struct access *b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    return (a->step > b->step) - (a->step < b->step);
}

static struct slot first_slot(const struct access *accesses, uint32_t count)
{
    struct slot slot = {.accesses = accesses, .end_offset = accesses->offset};
    for (; slot.count < count && accesses[slot.count].offset == accesses->offset; slot.count++) {
        const struct access *access = &accesses[slot.count];
        bool writes = access->use == STACK_STORE || access->use == STACK_SET;
        slot.end_offset = MAX(slot.end_offset, access->offset + access->width_bytes);
        slot.pinned |= access->pins_slot || access->width_bytes != accesses->width_bytes;
        slot.stored_in_prolog |= writes && access->in_prolog;
        slot.stored_in_body |= writes && !access->in_prolog;
        slot.read |= access->use == STACK_READ;
    }
    return slot;
}

static void add_spill(struct spills *spills, const struct access *lost_at, const double *weights)
{
    spills->count++;
    spills->weight += weights[lost_at->block];
}

/* Whether the step loads a word together with the one beside it. */
static bool loads_two_words(const struct code *code, uint32_t index)
{
    const struct instruction *load = &code_step(code, index)->instruction;
    for (int way = -1; load->loads && way <= 1; way += 2) {
        if (index + way >= code->steps->len)
            continue;
        const struct instruction *other = &code_step(code, index + way)->instruction;
        if (other->stack_use == STACK_READ && other->loads &&
            other->stack_offset == load->stack_offset + (int64_t)way * WORD_BYTES)
            return true;
    }
    return load->pair;
}

/* A value that is kept over a call is most likely a spill. Any other may as well be a local that
 * never had a register, and is taken for a clear spill only if nothing suggests so. */
static bool is_clear_spill(const struct slot *slot, const struct code *code)
{
    bool like_local = slot->stored_in_prolog;
    for (uint32_t i = 0; i < slot->count; i++) {
        const struct access *access = &slot->accesses[i];
        like_local |= access->use == STACK_SET;
        if (access->use != STACK_READ || i == 0)
            continue;
        const struct access *previous = access - 1;
        if (previous->calls_before != access->calls_before)
            return true;
        like_local |= (previous->use != STACK_READ && previous->block == access->block) ||
                      loads_two_words(code, access->step);
    }
    return !like_local;
}

static void add_slot(struct spills *spills, const struct slot *slot, const struct flow *flow)
{
    const double *weights = flow->weights;
    /* A slot that is never read back is an outgoing argument, or is kept for the runtime. */
    if (slot->pinned || !slot->read || !(slot->stored_in_body || slot->stored_in_prolog))
        return;
    spills->slots++;
    spills->clear_slots += is_clear_spill(slot, &flow->code);
    uint32_t count_before = spills->count;
    for (uint32_t i = 1; i < slot->count && slot->stored_in_body; i++) {
        const struct access *access = &slot->accesses[i];
        const struct access *previous = access - 1;
        if (access->use == STACK_READ &&
            (previous->use != STACK_READ || previous->calls_before != access->calls_before))
            add_spill(spills, previous, weights);
    }
    /* No reload came after a store: an argument stored in the prolog, or a value stored late in a
     * loop and read early in it. Either is one spill. */
    if (spills->count == count_before)
        add_spill(spills, slot->accesses, weights);
}

struct spills spills_count(const struct flow *flow)
{
    g_autoptr(GArray) list = list_accesses(&flow->code, &flow->graph, &flow->dominators);
    g_array_sort(list, compare_accesses);
    const struct access *accesses = (const struct access *)list->data;

    struct spills spills = {0};
    int64_t covered_until = INT64_MIN;
    for (uint32_t next = 0; next < list->len;) {
        struct slot slot = first_slot(&accesses[next], list->len - next);
        next += slot.count;
        /* Slots that overlap are parts of one struct. */
        slot.pinned |= slot.accesses->offset < covered_until ||
                       (next < list->len && accesses[next].offset < slot.end_offset);
        covered_until = MAX(covered_until, slot.end_offset);
        add_slot(&spills, &slot, flow);
    }
    return spills;
}

static int direction(uint32_t base, uint32_t diff)
{
    return (diff > base) - (diff < base);
}

bool spills_change_is_sure(const struct spills *base, const struct spills *diff)
{
    int way = direction(base->count, diff->count);
    int slots_way = direction(base->slots, diff->slots);
    if (way == 0)
        return slots_way == 0 && fabs(diff->weight - base->weight) <= STILL_WEIGHT * base->weight;
    return direction(base->clear_slots, diff->clear_slots) == way && slots_way != -way;
}
