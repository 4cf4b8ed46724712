/* The barrier check. analysis/splits.h says where a work-group votes, and why. votes.c has the
 * guards, apart.c writes the code for a group that has split, and OpenCL/votes/ counts the votes.
 *
 * In a twin, `classert_apart` says which vote has split the group, and is 0 while it is together.
 * It is a constant in each copy, and a parameter of the functions that copies call. So once those
 * are inlined, no barrier is under a condition of ours, which PoCL's build is exponential in. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_BARRIERS_BARRIERS_H
#define CLASSERT_INSTRUMENT_CHECKS_BARRIERS_BARRIERS_H

#include "instrument/analysis/splits.h"
#include "instrument/writer/writer.h"

/* The variable that keeps the value of a return that is held up. */
#define RETURNED "classert_returned"

extern const struct check barrier_check;

/* Where the writer is. */
extern struct split_writing {
    const struct split *copying; /* the split whose copy of the code is being written */
    /* The split whose statement is being written, with its jumps held up. */
    const struct split *holding;
} splitting;

/* The split at the end of a statement, if the twin votes there; else NULL. */
const struct split *vote_at_end(const struct node *statement);

/* Writes a jump that has to be held up. */
wrapper write_held_jump;

/* The code for a group that has split, up to its meeting. `value` is the variable that has the
 * test's value, or the kind of the jump that was held up. */
const char *apart_copy(struct writer *writer, const struct split *split, const char *value);

/* Statements that take the jump whose kind is in the variable `held`. */
const char *held_jumps(struct writer *writer, const struct split *split, const char *held);

/* The label of a split at a node's end, and the variable for the kind of jump that it holds up. */
const char *meeting_label(const struct split *split);
const char *held_name(const struct split *split);

/* Some statements, in a form that can stand in the place of `statement`. */
const char *in_place_of(const struct writer *writer, const struct node *statement,
                        const char *text);

#endif
