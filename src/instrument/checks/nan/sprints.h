/* A test after every operation costs more than the arithmetic does. So a row of pure statements
 * (pure.h) runs as a sprint, with no tests, and only what it leaves behind is tested:
 *
 *   r = sqrt(d);               e0 = e;
 *   e += q / r;       becomes  r = sqrt(d); e += q / r;
 *                              if (r or e is not finite) { float e = e0; r = sqrt(d); e += q / r; }
 *
 * The part in braces is the rerun. It has all the tests, and so finds the makers and sets the
 * marks. It works on copies, and the program goes on with the sprint's own values. A use within a
 * sprint only notes that a rerun is needed.
 *
 * This file chooses the sprints, and reruns.c writes them. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_NAN_SPRINTS_H
#define CLASSERT_INSTRUMENT_CHECKS_NAN_SPRINTS_H

#include "instrument/model/tree.h"

struct sprint {
    const struct function *function;
    struct list statements; /* neighbours in one block */
    /* These three are lists of variables. */
    struct list copied; /* from before the sprint: those that it may change, and its real inputs */
    struct list declared; /* by its statements, for the rest of the block */
    struct list tested;   /* those that it may leave a made value in, for later code */
    int gap_site;         /* for a rerun that does not find what the sprint has found */
};

/* Returns a list of struct sprint. It comes after the prover. */
struct list sprints_find(const struct program *program);

#endif
