#include "jit/normal/gc_state.h"

#include <glib.h>
#include <xxhash.h>

#include "base/scan.h"
#include "jit/normal/registers.h"

#define LOCALS_MAX (1u << 20)
/* Far more than the JIT tracks. It bounds the time that a search of a set can take. */
#define SET_MAX 4096
/* For a local that the table lists, but not as a GC pointer on the stack. Real slots are odd. */
#define NO_SLOT 2

enum set {
    SET_GCREF_REGISTERS,
    SET_BYREF_REGISTERS,
    SET_SLOTS,
    SET_COUNT,
};

/* A member of a set is a hash, and a set's hash is their sum, so order does not matter. */
struct gc_state {
    GArray *members[SET_COUNT]; /* uint64_t */
    uint64_t sums[SET_COUNT];
    uint64_t events; /* what was said since the last instruction that fits no set */
    bool at_label;   /* the changes that follow a label repeat what it said */
    bool label_gave_slots;
    GArray *slots; /* uint64_t by the local's number; 0 if it is not known */
};

struct gc_state *gc_state_new(void)
{
    struct gc_state *state = g_new0(struct gc_state, 1);
    for (enum set set = 0; set < SET_COUNT; set++)
        state->members[set] = g_array_new(FALSE, FALSE, sizeof(uint64_t));
    state->slots = g_array_new(FALSE, TRUE, sizeof(uint64_t));
    return state;
}

void gc_state_free(struct gc_state *state)
{
    for (enum set set = 0; set < SET_COUNT; set++)
        g_array_unref(state->members[set]);
    g_array_unref(state->slots);
    g_free(state);
}

static void clear(struct gc_state *state, enum set set)
{
    if (state->members[set]->len)
        g_array_set_size(state->members[set], 0);
    state->sums[set] = 0;
}

void gc_state_reset(struct gc_state *state)
{
    for (enum set set = 0; set < SET_COUNT; set++)
        clear(state, set);
    g_array_set_size(state->slots, 0);
    gc_state_step(state);
}

static uint64_t hash_of(struct text text, uint64_t seed)
{
    return XXH3_64bits_withSeed(text.data, text.length, seed);
}

static bool local_number(struct text *text, uint64_t *number)
{
    return scan_skip(text, "V") && scan_integer(text, 10, number) && *number < LOCALS_MAX;
}

/* "V05 tmp3  [V05,T01] (  2,  4   )     ref  ->  [rbp-0x08]  spill-single-def"; 0 unless it is a
 * GC pointer on the stack. A struct's field is never `untracked` here: the table does not show the
 * fields of a struct that was not split, though they are reported just the same. */
static uint64_t read_slot(struct text comment, bool *untracked)
{
    const char *arrow = scan_find_rare(comment, "-> ");
    if (!arrow)
        return 0;
    struct text before = scan_trim(scan_range(comment.data, arrow));
    struct text home = scan_trim(scan_range(arrow + 2, scan_end(comment)));
    if (!text_starts_with(home, "[") || before.length < strlen("byref") ||
        !text_equals(text_after(before, before.length - strlen("ref")), "ref"))
        return 0;
    const char *close = memchr(home.data, ']', home.length);
    if (!close)
        return 0;
    struct text flags = scan_range(close, scan_end(home));
    const char *reason = memchr(flags.data, '"', flags.length);
    bool is_pinned = scan_find(reason ? scan_range(close, reason) : flags, " pinned") != NULL;
    bool is_byref = scan_end(before)[-(int)strlen("yref")] == 'y';

    /* The offset is "0x08" or "08H", by release. */
    struct text offset = scan_range(home.data, close);
    while (offset.length && offset.data[0] != '+' && offset.data[0] != '-')
        offset = text_after(offset, 1);
    struct text base = scan_range(home.data, offset.data + (offset.length > 0));
    offset = scan_range(scan_end(base), close);
    scan_skip(&offset, "0x");
    uint64_t bytes = 0;
    scan_integer(&offset, 16, &bytes);
    *untracked = !scan_find(before, ",T") && !scan_find(flags, " P-DEP");
    return hash_of(base, bytes << 2 | (uint64_t)is_pinned << 1 | is_byref) | 1;
}

uint64_t gc_state_read_local(struct gc_state *state, struct text comment)
{
    bool untracked = false;
    uint64_t slot = read_slot(comment, &untracked);
    uint64_t number;
    if (!scan_skip(&comment, "* "))
        scan_skip(&comment, "# ");
    if (local_number(&comment, &number)) {
        if (number >= state->slots->len)
            g_array_set_size(state->slots,
                             (unsigned)(MAX(number, 2 * (uint64_t)state->slots->len) + 1));
        g_array_index(state->slots, uint64_t, number) = slot ? slot : NO_SLOT;
    }
    return untracked ? slot : 0;
}

static unsigned find_member(const GArray *members, uint64_t member)
{
    unsigned index = 0;
    while (index < members->len && g_array_index(members, uint64_t, index) != member)
        index++;
    return index;
}

/* False if the set was that way already. */
static bool change(struct gc_state *state, enum set set, uint64_t member, bool adds)
{
    GArray *members = state->members[set];
    unsigned index = find_member(members, member);
    bool present = index < members->len;
    if (adds && !present && members->len < SET_MAX) {
        g_array_append_val(members, member);
        state->sums[set] += member;
    } else if (!adds && present) {
        g_array_remove_index_fast(members, index);
        state->sums[set] -= member;
    } else {
        return false;
    }
    return true;
}

/* In an excerpt, what was live at the start is unknown, so a change that does nothing still counts.
 */
static void change_or_note(struct gc_state *state, enum set set, uint64_t member, bool adds)
{
    if (!change(state, set, member, adds) && !state->at_label)
        state->events += adds ? member : ~member;
}

/* When the JIT changes the whole set, it also prints, by mistake, the local whose number is each
 * changed local's tracked index. So only GC slots count, and a label's own list overrules it. */
static void change_local(struct gc_state *state, struct text word, bool adds)
{
    struct text rest = word;
    uint64_t number;
    uint64_t slot = local_number(&rest, &number) && number < state->slots->len
                        ? g_array_index(state->slots, uint64_t, number)
                        : 0;
    if (slot == 0)
        change_or_note(state, SET_SLOTS, hash_of(word, SET_SLOTS), adds);
    else if (slot != NO_SLOT && !state->label_gave_slots)
        change(state, SET_SLOTS, slot, adds);
}

static uint64_t register_member(int number, enum set set)
{
    return hash_of((struct text){(const char *)&number, sizeof number}, set);
}

/* "V05", "rax", or a range such as "x0-x3". */
static void change_word(struct gc_state *state, enum set set, struct text word, bool adds)
{
    if (set == SET_SLOTS) {
        change_local(state, word, adds);
        return;
    }
    const char *dash = memchr(word.data, '-', word.length);
    int first = register_number(dash ? scan_range(word.data, dash) : word);
    int last = dash ? register_number(scan_range(dash + 1, scan_end(word))) : first;
    if (first == REGISTER_NONE || last < first) {
        change_or_note(state, set, hash_of(word, set), adds);
        return;
    }
    for (int each = first; each <= last; each++)
        change_or_note(state, set, register_member(each, set), adds);
}

/* Reads the words after an opening bracket, and returns what follows the closing one. */
static struct text change_list(struct gc_state *state, enum set set, struct text list, bool adds)
{
    const char *at = list.data;
    const char *end = scan_end(list);
    while (at < end && *at != ']' && *at != '}') {
        const char *word = at;
        while (at < end && !scan_is_blank(*at) && *at != ']' && *at != '}')
            at++;
        if (at > word)
            change_word(state, set, scan_range(word, at), adds);
        else
            at++;
    }
    return scan_trim(scan_range(at + (at < end), end));
}

void gc_state_read_change(struct gc_state *state, struct text comment)
{
    enum set set = scan_skip(&comment, "gcrRegs ")       ? SET_GCREF_REGISTERS
                   : scan_skip(&comment, "byrRegs ")     ? SET_BYREF_REGISTERS
                   : scan_skip(&comment, "GC ptr vars ") ? SET_SLOTS
                                                         : SET_COUNT;
    while (set != SET_COUNT && comment.length > 2 &&
           (comment.data[0] == '+' || comment.data[0] == '-') &&
           (comment.data[1] == '[' || comment.data[1] == '{'))
        comment = change_list(state, set, text_after(comment, 2), comment.data[0] == '+');
    if (comment.length)
        state->events += hash_of(comment, set);
}

bool gc_state_read_label(struct gc_state *state, struct text sets)
{
    static const char *const titles[SET_COUNT] = {"gcrefRegs=", "byrefRegs=", "gcVars="};
    uint64_t before = gc_state_hash(state);
    state->at_label = true;
    for (const char *open; sets.length && (open = memchr(sets.data, '{', sets.length));) {
        enum set set = 0;
        while (set < SET_COUNT && !text_starts_with(sets, titles[set]))
            set++;
        sets = scan_range(open + 1, scan_end(sets));
        if (set == SET_COUNT)
            continue;
        clear(state, set);
        state->label_gave_slots &= set != SET_SLOTS;
        sets = change_list(state, set, sets, true);
        state->label_gave_slots |= set == SET_SLOTS;
        scan_skip(&sets, ", ");
    }
    return gc_state_hash(state) != before;
}

uint64_t gc_state_hash(const struct gc_state *state)
{
    return state->sums[SET_GCREF_REGISTERS] + state->sums[SET_BYREF_REGISTERS] +
           state->sums[SET_SLOTS] + state->events;
}

uint64_t gc_state_hash_register(const struct gc_state *state, struct text name)
{
    if (!state->sums[SET_GCREF_REGISTERS] && !state->sums[SET_BYREF_REGISTERS])
        return 0;
    int number = register_number(name);
    uint64_t hash = 0;
    for (enum set set = 0; set < SET_SLOTS && number != REGISTER_NONE; set++) {
        uint64_t member = register_member(number, set);
        hash += find_member(state->members[set], member) < state->members[set]->len ? member : 0;
    }
    return hash;
}

void gc_state_step(struct gc_state *state)
{
    state->events = 0;
    state->at_label = state->label_gave_slots = false;
}
