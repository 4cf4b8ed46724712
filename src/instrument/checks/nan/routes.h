/* Follows each floating-point value from where it is computed or read to where it goes next. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_NAN_ROUTES_H
#define CLASSERT_INSTRUMENT_CHECKS_NAN_ROUTES_H

#include "instrument/checks/nan/holders.h"

/* A place at which a value that is not finite is a fault. */
struct use {
    const struct node *node;
    const char *message;
    int site; /* 1 + its number, once it has one */
};

/* Where a value goes. It is dropped if there is neither a holder nor a use. */
struct goal {
    struct holder *holder;
    bool replaces; /* all that the holder had is gone */
    struct use *use;
};

/* How many numbers of holders fit in a uint, and in the ulong that a function is passed. */
enum { MOST_SOURCES = 4, MOST_PASSED = 8 };

struct step {
    enum step_form {
        STEP_MOVES,    /* the node's value goes on as it is */
        STEP_COMPUTES, /* the node may be a maker */
        STEP_CHOOSES,  /* its result is one of its operands, as with fmin or select */
        STEP_HALVES,   /* it is a call of vstore_half, which may make infinity as it rounds */
        STEP_PASSES,   /* it is a call, which tells its function where an argument's mark is */
        STEP_ENTERS,   /* it is the body of that function, which gives the mark to the parameter */
    } form;
    const struct variable *parameter; /* for the last two forms */
    struct function *function;
    struct node *node;
    struct goal goal;
    /* A product that may be fused into a sum gives that sum its factors as operands, so that the
     * result keeps its bits. A move has no operands, and one source. */
    struct list operands;
    /* The holders of the operands that are floating-point, in their order. Each may be NULL. */
    struct holder *sources[MOST_SOURCES];
    /* For an operation that turns an infinite last operand into a zero which is likely wrong. */
    struct use *absorbs;
    struct list values; /* of struct shown: the operands that are numbers, and last the result */
};

/* Returns a list of struct step. */
struct list routes_find(const struct program *program);

#endif
