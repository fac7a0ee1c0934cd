/* What the estimator needs to know of one machine instruction. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

/* Costs are in hundredths of a cycle. */
#define COST_CYCLE 100

enum transfer {
    TRANSFER_NONE,
    TRANSFER_CALL,
    TRANSFER_BRANCH, /* conditional */
    TRANSFER_JUMP,
    TRANSFER_INDIRECT_JUMP, /* a switch or a tail call */
    TRANSFER_RETURN,
    TRANSFER_TRAP,
};

/* What an instruction does with the stack at a constant offset from a base register. */
enum stack_use {
    STACK_NONE,
    STACK_STORE,   /* writes a register there */
    STACK_SET,     /* writes a constant or a condition there */
    STACK_READ,    /* as a load or as an operand */
    STACK_MODIFY,  /* reads and writes */
    STACK_ADDRESS, /* takes its address */
};

enum stack_base {
    BASE_STACK_POINTER,
    BASE_FRAME_POINTER,
};

struct instruction {
    int32_t distance_bytes; /* from its start to a direct target; 0 if none or not yet relocated */
    int32_t stack_offset;
    uint16_t cost;
    /* A hash of what it does, without registers, addresses, frame offsets or the sense of a
     * branch. It is 0 for what comes and goes with register allocation and layout. */
    uint16_t shape;
    uint16_t first_register; /* capstone's number; the one written or stored */
    uint8_t off_frame_cost;  /* what it costs more if the frame pointer holds some other address */
    uint8_t size_bytes;
    uint8_t undecoded_bytes;
    uint8_t transfer;    /* enum transfer */
    uint8_t stack_use;   /* enum stack_use */
    uint8_t stack_base;  /* enum stack_base */
    uint8_t width_bytes; /* of each value moved to or from the stack */
    bool pair;           /* it moves two adjacent values */
    bool loads;          /* it only copies from memory */
    bool sets_frame_pointer;
    bool adds_registers; /* as a switch does just before it jumps */
};
