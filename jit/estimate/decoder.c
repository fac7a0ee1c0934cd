#include "jit/estimate/decoder.h"

#include <xxhash.h>

#include "jit/estimate/classify.h"

#define CACHE_BITS 16
#define X64_LOCK_PREFIX 0xF0
#define ARM64_WORD_BYTES 4

/* The bytes of a line in memory order. No instruction, and no run of padding, is longer. */
struct code_bytes {
    uint8_t bytes[15];
    uint8_t count;
};

struct cache_entry {
    struct code_bytes code;
    struct instruction instruction;
};

struct decoder {
    enum arch arch;
    csh capstone;
    cs_insn *scratch;
    struct cache_entry cache[1 << CACHE_BITS];
};

/* capstone 4 sorts a table of its own, with no lock, when it first decodes for x64. */
static void *prime_capstone(void *unused)
{
    static const uint8_t nop[] = {0x90};
    csh capstone;
    cs_insn *decoded = NULL;
    if (cs_open(CS_ARCH_X86, CS_MODE_64, &capstone) != CS_ERR_OK)
        return unused;
    cs_option(capstone, CS_OPT_DETAIL, CS_OPT_ON);
    size_t count = cs_disasm(capstone, nop, sizeof nop, 0, 1, &decoded);
    cs_free(decoded, count);
    cs_close(&capstone);
    return unused;
}

struct decoder *decoder_new(enum arch arch)
{
    static GOnce primed = G_ONCE_INIT;
    g_once(&primed, prime_capstone, NULL);

    csh capstone;
    cs_err status = arch == ARCH_X64 ? cs_open(CS_ARCH_X86, CS_MODE_64, &capstone)
                                     : cs_open(CS_ARCH_ARM64, CS_MODE_ARM, &capstone);
    if (status != CS_ERR_OK)
        return NULL;
    cs_option(capstone, CS_OPT_DETAIL, CS_OPT_ON);

    struct decoder *decoder = g_new0(struct decoder, 1);
    decoder->arch = arch;
    decoder->capstone = capstone;
    decoder->scratch = cs_malloc(capstone);
    return decoder;
}

void decoder_free(struct decoder *decoder)
{
    if (!decoder)
        return;
    cs_free(decoder->scratch, 1);
    cs_close(&decoder->capstone);
    g_free(decoder);
}

static unsigned digit_value(char digit)
{
    return (digit & 0xF) + (digit > '9' ? 9 : 0);
}

/* Returns how many bytes the line has, which may be more than fit. */
static size_t parse_hex(enum arch arch, struct text hex, struct code_bytes *code)
{
    /* arm64 prints each little-endian word as a number, so its bytes come reversed. */
    size_t reversal = arch == ARCH_ARM64 ? ARM64_WORD_BYTES - 1 : 0;
    size_t count = 0;
    for (size_t i = 0; i + 1 < hex.length; i++) {
        if (hex.data[i] == ' ')
            continue;
        size_t place = count++ ^ reversal;
        if (place < sizeof code->bytes)
            code->bytes[place] = digit_value(hex.data[i]) << 4 | digit_value(hex.data[i + 1]);
        i++;
    }
    code->count = MIN(count, sizeof code->bytes);
    return count;
}

static struct instruction undecoded(size_t size_bytes)
{
    uint8_t size = MIN(size_bytes, UINT8_MAX);
    return (struct instruction){.cost = COST_CYCLE, .size_bytes = size, .undecoded_bytes = size};
}

static struct instruction decode(struct decoder *decoder, const struct code_bytes *code)
{
    /* The JIT prints this prefix on a line of its own. */
    if (decoder->arch == ARCH_X64 && code->count == 1 && code->bytes[0] == X64_LOCK_PREFIX)
        return (struct instruction){.cost = X64_LOCK_COST, .size_bytes = 1};

    struct instruction last = {0};
    const uint8_t *next = code->bytes;
    size_t left = code->count;
    uint64_t address = 0;
    while (left > 0) {
        if (!cs_disasm_iter(decoder->capstone, &next, &left, &address, decoder->scratch))
            return undecoded(code->count);
        last = decoder->arch == ARCH_X64 ? classify_x64(decoder->scratch)
                                         : classify_arm64(decoder->scratch);
    }
    last.size_bytes = code->count;
    return last;
}

struct instruction decoder_read(struct decoder *decoder, struct text code_hex)
{
    struct code_bytes code = {0};
    size_t size_bytes = parse_hex(decoder->arch, code_hex, &code);
    if (size_bytes > sizeof code.bytes)
        return undecoded(size_bytes);

    uint64_t slot = XXH3_64bits(&code, sizeof code) % G_N_ELEMENTS(decoder->cache);
    struct cache_entry *entry = &decoder->cache[slot];
    if (memcmp(&entry->code, &code, sizeof code) != 0)
        *entry = (struct cache_entry){code, decode(decoder, &code)};
    return entry->instruction;
}
