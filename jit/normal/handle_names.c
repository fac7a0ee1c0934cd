#include "jit/normal/handle_names.h"

#include <xxhash.h>

#include "base/scan.h"

struct handle_name handle_names_take(struct text *comment)
{
    struct text name = *comment;
    if (scan_skip(&name, HANDLE_WORDS)) {
        comment->length = 0;
    } else {
        const char *mark = scan_find_last(*comment, HANDLE_MARK);
        if (!mark)
            return (struct handle_name){0};
        name = scan_range(mark + strlen(HANDLE_MARK), scan_end(*comment));
        *comment = scan_trim(scan_range(comment->data, mark));
    }
    struct text second = name;
    if (!scan_past(&second, HANDLE_ALSO))
        return (struct handle_name){.first = name};
    return (struct handle_name){scan_range(name.data, second.data - strlen(HANDLE_ALSO)), second};
}

static uint64_t hash_of(struct text name)
{
    return name.length ? XXH3_64bits(name.data, name.length) | 1 : 0;
}

void handle_names_note(GArray *hashes, struct handle_name name, uint32_t line)
{
    if (name.first.length == 0 || text_equals(name.first, HANDLE_UNKNOWN))
        return;
    struct handle_hashes noted = {line, hash_of(name.first), hash_of(name.second)};
    g_array_append_val(hashes, noted);
}

void handle_names_write(GString *out, struct handle_name name, bool for_people)
{
    struct text shown = for_people && name.second.length ? name.second : name.first;
    if (shown.length == 0)
        return;
    g_string_append(out, " ; ");
    g_string_append_len(out, shown.data, (gssize)shown.length);
}

bool handle_names_conflict(const GArray *base, const GArray *diff)
{
    for (unsigned i = 0, j = 0; i < base->len && j < diff->len;) {
        const struct handle_hashes *one = &g_array_index(base, struct handle_hashes, i);
        const struct handle_hashes *other = &g_array_index(diff, struct handle_hashes, j);
        if (one->line == other->line && one->first != other->first &&
            (!one->second || one->second != other->second))
            return true;
        i += one->line <= other->line;
        j += other->line <= one->line;
    }
    return false;
}

unsigned handle_names_count_unknown(struct text listing)
{
    unsigned count = 0;
    /* Looking for the '?' first is much the quickest, since listings have few. */
    if (!scan_find_rare(listing, HANDLE_UNKNOWN))
        return 0;
    while (scan_past(&listing, HANDLE_MARK HANDLE_UNKNOWN))
        count++;
    return count;
}
