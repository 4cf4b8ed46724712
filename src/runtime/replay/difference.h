/* Where two runs of one launch have left different results in its arguments. */
#ifndef CLASSERT_RUNTIME_REPLAY_DIFFERENCE_H
#define CLASSERT_RUNTIME_REPLAY_DIFFERENCE_H

#include "data/differences.h"
#include "runtime/replay/replay.h"

/* What is compared, and how closely. */
struct criteria {
    const struct replay *replay;
    enum writability least;
    struct leeway leeway;
    struct copies *before; /* the input of both runs, or NULL */
    bool takes_any_order;  /* the same elements in another order are no difference */
    double **noise;        /* each argument's, for the leeway; or NULL */
};

/* In the first argument that has any. */
struct difference {
    struct differences found; /* the rest is set only if this has a count */
    cl_uint argument;
    struct pair pair; /* whose bytes belong to the two runs' copies */
};

/* These return NULL, or why the copies cannot be compared. */
const char *difference_find(struct difference *difference, const struct criteria *criteria,
                            struct copies *here, struct copies *there);

/* Raises the criteria's noise to how far the two runs are apart. */
const char *difference_add_noise(struct criteria *criteria, struct copies *first,
                                 struct copies *second);
void criteria_free(struct criteria *criteria);

/* The type of an argument's results. An image's elements are the channels of its pixels. */
struct element result_element(const struct replay *replay, cl_uint argument);

#endif
