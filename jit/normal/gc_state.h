/* Follows which registers and stack slots hold GC pointers, from the comments of JitDisasmWithGC.
 * The GC information knows only that, so the numbers of locals, and how often a label restates
 * what is live, make no difference here. */
#pragma once

#include <stdint.h>

#include "base/text.h"

struct gc_state;

struct gc_state *gc_state_new(void);
void gc_state_free(struct gc_state *state);
/* Starts another listing. */
void gc_state_reset(struct gc_state *state);

/* Takes any comment before the code, for the table of locals. Returns a hash of the local's slot
 * if it holds a GC pointer that counts as live throughout the method, or else 0. */
uint64_t gc_state_read_local(struct gc_state *state, struct text comment);
/* "gcrRegs -[rdi] +[rax]", "GC ptr vars +{V05}", "gcr arg write" */
void gc_state_read_change(struct gc_state *state, struct text comment);
/* "gcVars=02 {V05}, gcrefRegs=0002 {rcx}, byrefRegs=0000 {}". True if that changes the state. */
bool gc_state_read_label(struct gc_state *state, struct text sets);

/* A hash of what is live now. */
uint64_t gc_state_hash(const struct gc_state *state);
/* The same for one register, by its name; 0 if it holds no GC pointer, or is no register. */
uint64_t gc_state_hash_register(const struct gc_state *state, struct text name);
/* To be called before each instruction. */
void gc_state_step(struct gc_state *state);
