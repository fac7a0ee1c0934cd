/* Turns capstone's decoding of an instruction into a struct instruction.
 *
 * Capstone's access flags are wrong for many stores, and its instruction numbers differ between
 * versions 4 and 5, so these go by mnemonic and operand position. */
#pragma once

#include <capstone/capstone.h>

#include "jit/estimate/instruction.h"

/* What a lock prefix adds to its instruction. */
#define X64_LOCK_COST (13 * COST_CYCLE)

/* `decoded` must have been decoded with CS_OPT_DETAIL, and its line must start at address 0. */
struct instruction classify_x64(const cs_insn *decoded);
struct instruction classify_arm64(const cs_insn *decoded);

/* Instructions of one timing. `mnemonics` is a list of words; one that ends in '*' is a prefix. */
struct cost_class {
    const char *mnemonics;
    uint16_t issue;   /* the reciprocal throughput */
    uint16_t latency; /* without that of memory */
};

bool mnemonic_is_among(const char *mnemonic, const char *mnemonics);
/* The first class that has the mnemonic. The last class must be "*". */
const struct cost_class *mnemonic_class(const char *mnemonic, const struct cost_class *classes);
/* The larger of the time to issue and the latency, of which one cycle is taken to be hidden. */
uint16_t timing_cost(int issue, int latency);

/* For building instruction.shape. */
uint16_t shape_of_name(const char *mnemonic);
uint16_t shape_with_number(uint16_t shape, int64_t number);
