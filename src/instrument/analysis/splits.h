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
 * A jump from a copy, to beyond the meeting, is held up at the meeting in the same way.
 *
 * A sub-group has collectives of its own. Where a split can make work-items miss only those, each
 * sub-group votes by itself, since whole ones may go different ways. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_SPLITS_H
#define CLASSERT_INSTRUMENT_ANALYSIS_SPLITS_H

#include "instrument/analysis/statements.h"

/* What calls need of other work-items. Sets of these are bit masks. */
enum need {
    NEEDS_GROUP = 1,     /* all of the work-group */
    NEEDS_SUB_GROUP = 2, /* all of the sub-group */
    NEEDS_EXCHANGE = 4,  /* a wait or a value within the sub-group: see OpenCL/quirks.cl */
};

struct split {
    struct node *node;
    struct node *test;   /* the condition to vote on; NULL if the split is at the node's end */
    struct list choices; /* the statements and operators whose varying tests can split the group */
    struct node *blamed; /* the condition that a report names */
    unsigned missed;     /* the needs of the calls that only some work-items may then reach */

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

/* The needs of a call of a built-in; and of all under a node, and in the functions called there. */
unsigned needs_of(const struct node *call);
unsigned needs_under(const struct node *node);

/* Whether all who make a collective must give the same value for this argument, and may not. */
bool may_disagree(const struct function *function, const struct node *call, size_t argument);

/* Returns the splits of each function, by its number. */
struct splits *splits_find(const struct program *program);

#endif
