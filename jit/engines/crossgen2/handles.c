#include "jit/engines/crossgen2/handles.h"

#include "base/scan.h"
#include "jit/engines/common/assembly_file.h"
#include "jit/engines/crossgen2/cell_names.h"
#include "jit/engines/crossgen2/image_map.h"
#include "jit/engines/crossgen2/listed_code.h"
#include "jit/engines/crossgen2/symbols.h"
#include "jit/normal/handle_names.h"

struct handles {
    struct handle_sources sources;
    struct assembly_tables input;
    struct image_map *map;
    GHashTable *signatures; /* as in struct cell_sources */
    GHashTable *guesses;    /* from an attempt to the struct map_method that has its symbol */
    GPtrArray *leftovers;   /* the other struct map_method */
    GHashTable *names;      /* by the address of a cell; NULL for one that cannot be named */

    /* Of the listing in hand. */
    struct listed_code code;
    GArray *targets;   /* for each use of a handle, the address of its cell or 0 */
    GHashTable *ranks; /* by a handle's number */
    GString *named;
};

static const struct map_method *method_at(const struct handles *handles, unsigned index)
{
    return &g_array_index(image_map_methods(handles->map), struct map_method, index);
}

/* Finds each attempt's method in the map by its symbol. A method that two attempts claim belongs to
 * neither. */
static void guess_methods(struct handles *handles, char *const *symbols)
{
    const GArray *attempts = handles->sources.attempts;
    unsigned count = image_map_methods(handles->map)->len;
    g_autofree unsigned *claims = g_new0(unsigned, count + 1);
    g_autofree const void **claimants = g_new0(const void *, count + 1);
    for (unsigned i = 0; i < attempts->len; i++) {
        const struct crossgen2_attempt *attempt =
            &g_array_index(attempts, struct crossgen2_attempt, i);
        unsigned index;
        if (symbols[i] && attempt->listing.length > 0 &&
            image_map_find_method(handles->map, symbols[i], &index)) {
            claims[index]++;
            claimants[index] = attempt;
        }
    }
    for (unsigned i = 0; i < count; i++) {
        if (claims[i] == 1)
            g_hash_table_insert(handles->guesses, (void *)claimants[i],
                                (void *)method_at(handles, i));
        else
            g_ptr_array_add(handles->leftovers, (void *)method_at(handles, i));
    }
}

/* The log's "[Lib]A.Run(int32)" has no return type, so two conversion operators can read alike.
 * Only a signature that stands for one symbol, and the reverse, is kept. */
static void note_signatures(struct handles *handles, char *const *symbols)
{
    const GArray *attempts = handles->sources.attempts;
    g_autoptr(GHashTable) owners = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (unsigned i = 0; i < attempts->len; i++) {
        struct text signature = g_array_index(attempts, struct crossgen2_attempt, i).method;
        if (!symbols[i] || !scan_past(&signature, "]"))
            continue;
        char *key = g_strndup(signature.data, signature.length);
        char *rival = g_hash_table_lookup(owners, key);
        bool is_unique = !rival && !g_hash_table_contains(handles->signatures, symbols[i]);
        g_hash_table_insert(owners, key, symbols[i]);
        g_hash_table_insert(handles->signatures, g_strdup(symbols[i]),
                            is_unique ? g_memdup2(&signature, sizeof signature) : NULL);
        if (rival)
            g_hash_table_insert(handles->signatures, g_strdup(rival), NULL);
    }
}

struct handles *handles_new(const struct handle_sources *sources)
{
    struct handles *handles = g_new(struct handles, 1);
    *handles = (struct handles){
        .sources = *sources,
        .map = image_map_read(sources->map),
        .signatures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
        .guesses = g_hash_table_new(NULL, NULL),
        .leftovers = g_ptr_array_new(),
        .names = g_hash_table_new_full(NULL, NULL, NULL, g_free),
        .targets = g_array_new(FALSE, TRUE, sizeof(uint32_t)),
        .ranks = g_hash_table_new(NULL, NULL),
        .named = g_string_new(NULL),
    };
    /* If this fails, string literals stay unnamed and are counted as such. */
    assembly_tables_read(&handles->input, sources->input);
    listed_code_init(&handles->code, sources->arch);

    g_autoptr(GPtrArray) symbols = g_ptr_array_new_with_free_func(g_free);
    for (unsigned i = 0; i < sources->attempts->len; i++)
        g_ptr_array_add(
            symbols,
            symbols_guess(g_array_index(sources->attempts, struct crossgen2_attempt, i).repro));
    guess_methods(handles, (char **)symbols->pdata);
    note_signatures(handles, (char **)symbols->pdata);
    return handles;
}

void handles_free(struct handles *handles)
{
    image_map_free(handles->map);
    g_hash_table_unref(handles->signatures);
    g_hash_table_unref(handles->guesses);
    g_ptr_array_unref(handles->leftovers);
    g_hash_table_unref(handles->names);
    listed_code_fini(&handles->code);
    g_array_unref(handles->targets);
    g_hash_table_unref(handles->ranks);
    g_string_free(handles->named, TRUE);
    g_free(handles);
}

/* If `method` can be the listing in hand, reads the targets of its handles from it. After the first
 * such method, a target stays known only if this one has it too. */
static bool read_targets(struct handles *handles, const struct map_method *method, bool is_first)
{
    const struct listed_code *code = &handles->code;
    struct text placed = assembly_file_at(handles->sources.image, method->address);
    placed.length = MIN(placed.length, method->bytes);
    if (!listed_code_matches(code, placed))
        return false;
    uint64_t base = assembly_file_base_32(handles->sources.image);
    for (unsigned i = 0; i < code->uses->len; i++) {
        uint32_t *known = &g_array_index(handles->targets, uint32_t, i);
        uint32_t target = listed_code_target(code, &g_array_index(code->uses, struct handle_use, i),
                                             placed, method->address, base);
        *known = is_first || *known == target ? target : 0;
    }
    return true;
}

static void find_targets(struct handles *handles, const struct crossgen2_attempt *attempt)
{
    g_array_set_size(handles->targets, 0);
    g_array_set_size(handles->targets, handles->code.uses->len);
    const struct map_method *guess = g_hash_table_lookup(handles->guesses, attempt);
    if (guess && read_targets(handles, guess, true))
        return;
    /* Without a symbol to go by, it may be any other method that has the same bytes. */
    bool found = false;
    for (unsigned i = 0; i < handles->leftovers->len; i++) {
        const struct map_method *other = handles->leftovers->pdata[i];
        if (listed_code_fits(&handles->code, other->bytes))
            found |= read_targets(handles, other, !found);
    }
}

static char *make_name(const struct handles *handles, uint32_t address)
{
    uint32_t data_bytes = image_map_data_bytes(handles->map, address);
    if (data_bytes == 0)
        return cell_names_make(image_map_cell(handles->map, address),
                               &(struct cell_sources){&handles->input, handles->signatures});
    struct text data = assembly_file_at(handles->sources.image, address);
    return data.length < data_bytes
               ? NULL
               : cell_names_make_for_data((struct text){data.data, data_bytes});
}

static const char *name_of_cell(struct handles *handles, uint32_t address)
{
    void *name;
    if (!g_hash_table_lookup_extended(handles->names, GUINT_TO_POINTER(address), NULL, &name)) {
        name = make_name(handles, address);
        g_hash_table_insert(handles->names, GUINT_TO_POINTER(address), name);
    }
    return name ? name : HANDLE_UNKNOWN;
}

static void append_rank(struct handles *handles, uint64_t handle)
{
    unsigned rank = GPOINTER_TO_UINT(g_hash_table_lookup(handles->ranks, GSIZE_TO_POINTER(handle)));
    if (rank == 0) {
        rank = g_hash_table_size(handles->ranks) + 1;
        g_hash_table_insert(handles->ranks, GSIZE_TO_POINTER(handle), GUINT_TO_POINTER(rank));
    }
    for (int shift = (int)(g_bit_storage(rank) - 1) / 4 * 4; shift >= 0; shift -= 4)
        g_string_append_c(handles->named, "0123456789abcdef"[rank >> shift & 15]);
}

/* How much of the listing in hand has been copied. */
struct progress {
    const char *text;
    unsigned numbers;
};

static void copy_up_to(struct handles *handles, struct progress *copied, const char *end)
{
    const GArray *numbers = handles->code.numbers;
    for (; copied->numbers < numbers->len; copied->numbers++) {
        const struct handle_number *number =
            &g_array_index(numbers, struct handle_number, copied->numbers);
        if (number->digits.data >= end)
            break;
        g_string_append_len(handles->named, copied->text, number->digits.data - copied->text);
        append_rank(handles, number->value);
        copied->text = scan_end(number->digits);
    }
    g_string_append_len(handles->named, copied->text, end - copied->text);
    copied->text = end;
}

struct text handles_name(struct handles *handles, const struct crossgen2_attempt *attempt)
{
    listed_code_read(&handles->code, attempt->listing);
    const GArray *uses = handles->code.uses;
    if (uses->len == 0)
        return attempt->listing;
    find_targets(handles, attempt);

    GString *named = g_string_truncate(handles->named, 0);
    g_hash_table_remove_all(handles->ranks);
    struct progress copied = {attempt->listing.data, 0};
    for (unsigned i = 0; i < uses->len; i++) {
        copy_up_to(handles, &copied, g_array_index(uses, struct handle_use, i).line_end);
        g_string_append(named, HANDLE_MARK);
        g_string_append(named, name_of_cell(handles, g_array_index(handles->targets, uint32_t, i)));
    }
    copy_up_to(handles, &copied, scan_end(attempt->listing));
    return (struct text){named->str, named->len};
}
