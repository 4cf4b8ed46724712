/* The prover's exact pass, which gives each access to a buffer or an image a formula.
 *
 * The other passes show what a launch cannot do. This one shows what one work-item does. Terms
 * cover every value that can occur, so one that has a single value for a single work-item is exact.
 * For more terms to come out so, a loop's turn is an input (turns.c), and the integers in vectors
 * and structs are followed (parts.h). Each state also has a claim that it is surely reached. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_PROVER_FORMULAS_H
#define CLASSERT_INSTRUMENT_ANALYSIS_PROVER_FORMULAS_H

#include "instrument/analysis/prover/state.h"

/* Some bytes that a node touches. For a footprint they must be all of them, and in the exact pass
 * none that it leaves alone. */
struct contact {
    struct value place;
    uint32_t bytes; /* a term */
    enum access_mode mode;
    bool is_atomic;
    bool is_global; /* the bytes are in some buffer, even if `place` does not say which */
};

void formulas_begin(struct function *kernel);

/* Adds the formulas to the kernel's entry. */
void formulas_end(void);

/* The value of one of the kernel's parameters, and an integer in it. */
struct value formulas_parameter(const struct variable *parameter);
uint32_t formulas_field(int parameter, size_t offset, int type);

/* An integer of an image's `struct image_fields`. */
#define IMAGE_FIELD(image, member)                                     \
    formulas_image_field(image, offsetof(struct image_fields, member), \
                         -8 * (int)sizeof((struct image_fields){0}.member))
uint32_t formulas_image_field(struct value image, size_t offset, int type);

/* Adds an access, as one through that parameter. */
void formulas_add(const struct prover *prover, int parameter, const struct contact *contact);

/* How far the pass has come, for formulas_end_loop. */
struct formulas_mark {
    size_t formulas, signals;
};

struct formulas_mark formulas_mark(void);

/* A work-item may be about to learn something from another launch, by an atomic or a volatile read.
 * One that does so in a loop may be waiting for that launch, which orders all that comes later. */
void formulas_note_signal(void);

/* `is_first` claims that the loop is in its first turn. If the loop `may_jump` out, or may wait,
 * its accesses are sure only then. */
void formulas_end_loop(struct formulas_mark start, uint32_t is_first, bool may_jump);

#endif
