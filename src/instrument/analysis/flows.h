/* The flow graph of pointers. Its edges are assignments, arguments and results. Following them
 * gives each pointer variable its `pointees`: all that it may lead into, in any call of its
 * function. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_FLOWS_H
#define CLASSERT_INSTRUMENT_ANALYSIS_FLOWS_H

#include "instrument/model/tree.h"

/* One edge: the value of an expression goes into a variable, a parameter or a function's result. */
struct flow {
    struct variable *to;
    struct node *from;
};

/* Adds a struct flow for each value, of any type, that this node hands on. */
void flows_at(struct function *function, const struct node *node, struct list *flows);

/* Sets the variables' pointees, and whether the program keeps or loses pointers. */
void flows_trace(struct program *program);

struct pointees pointees_of(struct node *pointer);

#endif
