/* A statement is pure if it can run a second time, on copies of the variables that it names, and
 * leave no other trace. It may read any memory, but stores only to private memory. */
#ifndef CLASSERT_INSTRUMENT_CHECKS_NAN_PURE_H
#define CLASSERT_INSTRUMENT_CHECKS_NAN_PURE_H

#include "instrument/model/tree.h"

/* Finds the functions that a pure statement may call. It comes after the prover. */
void pure_trace(const struct program *program);

bool is_pure(const struct program *program, const struct node *statement);

/* Whether a NODE_VARIABLE may stand for more than a read: its variable is changed, or its address
 * is taken. */
bool may_change(const struct node *mention);

#endif
