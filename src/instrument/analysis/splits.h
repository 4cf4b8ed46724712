/* Finds where a work-group may split on its way to a collective: a barrier, or another call that
 * all its work-items must make together.
 *
 * The group votes at each such place, while it is still together. If it does split, it runs apart
 * until it meets again, through a copy of the code in which collectives are faults. There are two
 * kinds of place:
 *
 *   if (own) { barrier(...); }    A varying test with a collective under it. The vote is on the
 *                                 test, and the group meets after the statement.
 *   if (own) { ...; break; }      A statement that only some may jump out of. A jump is held up at
 *   barrier(...);                 the statement's end, for a vote on who jumps. The group meets
 *                                 where the jump leads.
 *
 * A jump from a copy, to beyond the meeting, is held up at the meeting in the same way. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_SPLITS_H
#define CLASSERT_INSTRUMENT_ANALYSIS_SPLITS_H

#include "instrument/analysis/statements.h"

struct split {
    struct node *node;
    struct node *test;   /* the condition to vote on; NULL if the split is at the node's end */
    struct list choices; /* the statements and operators whose varying tests can split the group */
    struct node *blamed; /* the condition that a report names */

    /* At a node's end. The jumps are the node's own if it has `choices`, and else those of its
     * `sources`. With no jumps there is no vote, and the group only meets here. */
    unsigned jumps;      /* the kinds that are held up */
    struct list sources; /* the splits whose copies end here */

    struct guard *guard;

    /* For a split with a vote. */
    struct node *end;      /* the statement that the copy runs to the end of */
    struct split *meeting; /* at `end`; NULL if that is an operator, or the function's body */
    struct list copied;    /* the nodes whose subtrees are in the copy */
    bool is_last;          /* no collective can follow the meeting in this function */
};

struct splits {
    struct list all;  /* inner ones first */
    struct list args; /* collectives that the group passes together, with arguments that may vary */

    /* A copy cannot declare local variables, so these declarations move up before a statement. */
    struct list hoisted;
    struct node *hoisted_before;

    /* A kernel that may leave no local memory for its votes lends them a part of this variable. */
    struct node *lender;

    const char *obstacle; /* why the function cannot have its votes, or NULL */
    struct node *obstacle_at;
};

/* Whether a collective lies under a node, or in a function that is called there. */
bool has_collective(const struct node *node);

/* Whether this argument of a collective has to be the same in the whole group. */
bool must_agree(const struct node *call, size_t argument);

/* Returns the splits of each function, by its number. */
struct splits *splits_find(const struct program *program);

#endif
