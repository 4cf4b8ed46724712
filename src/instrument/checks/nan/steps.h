/* The guards of the nan check, one for each step that is kept. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_NAN_STEPS_H
#define CLASSERT_INSTRUMENT_CHECKS_NAN_STEPS_H

#include "instrument/checks/nan/routes.h"
#include "instrument/model/check.h"

void step_add_guard(struct step *step);

/* A move goes around any expression, and so is no guard's `write`. */
wrapper put_with_move;

/* How many lanes a value of this type has to test, and how many the node's own steps test. */
int steps_lanes_in(const struct type *type);
int steps_lanes_tested(const struct node *node);

/* An expression that joins, with the operator `joint`, a 1 for each lane of the variables that is
 * not finite. */
const char *steps_test_variables(struct writer *writer, const struct list *variables, char joint);

/* The check's hooks, by which a function's parameters get their marks. */
void steps_put_parameters(struct writer *writer, const struct function *function, bool as_kernel);
void steps_put_arguments(struct writer *writer, struct node *call, bool evaluated);
void steps_put_entry(struct writer *writer);

#endif
