/* Evaluates one access's formula for some of a launch's work-items. */
#ifndef CLASSERT_RUNTIME_CHECKS_HAZARDS_PROBE_H
#define CLASSERT_RUNTIME_CHECKS_HAZARDS_PROBE_H

#include "runtime/command.h"

/* The first three are the launch's, and the rest are the turns of the loops around the access. */
enum { AXES = 3 + MOST_NESTED_LOOPS };

/* Work-items and turns, counted from 0 on each axis. */
struct box {
    uint64_t first[AXES], last[AXES];
};

/* What the access does in a box. */
struct sight {
    struct area area; /* has all the access's bytes; empty if none is touched */
    bool is_only;     /* wherever the access is reached, it is through this use's parameter */
    bool is_sure;   /* the access is through the use's parameter, and is reached in the whole box */
    bool is_exact;  /* wherever the access is reached, it touches all of the area */
    bool is_linear; /* the offset is a sum of multiples of the ids and turns */
};

struct probe {
    const struct use *use;
    const struct formula_entry *formula;
    long *work; /* how many terms may still be evaluated */

    struct box all;    /* one value on each axis that the formula does not read */
    uint64_t local[3]; /* the work-group's size that is assumed */
    unsigned grouped;  /* a bit for each axis on which the formula depends on that size */
    unsigned term_count;
    uint16_t terms[MOST_FORMULA_TERMS]; /* the terms that the formula needs, in order */
};

void probe_start(struct probe *probe, const struct use *use, const struct formula_entry *formula,
                 long *work);

/* If the driver picks the work-group's size, this assumes one work-item. */
struct sight probe_look(const struct probe *probe, const struct box *box);

/* What holds in the box's first corner, whichever size the driver picks. */
struct sight probe_confirm(struct probe *probe, const struct box *box);

/* One stretch of bytes that the access is sure to touch without a gap, or an empty area. */
struct area probe_stretch(struct probe *probe);

#endif
