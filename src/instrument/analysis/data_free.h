/* Finds what is data-free: it depends only on the launch's range and arguments, and on nothing that
 * is read from memory. A data-free guard that has passed in one launch passes in every launch like
 * it. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_DATA_FREE_H
#define CLASSERT_INSTRUMENT_ANALYSIS_DATA_FREE_H

#include "instrument/model/guard.h"

void data_free_trace(const struct program *program);

/* Whether data has no say in whether the node runs, or how often. */
bool runs_data_free(const struct node *node);

/* Whether its value is data-free too; or the value of all that is evaluated under it, which for an
 * lvalue is its address. The first takes NULL for true. Both note the parameters that the answer
 * rests on. */
bool is_data_free(const struct function *function, const struct node *node);
bool has_data_free_parts(const struct function *function, const struct node *node);

/* For the method of a guard that tests an operation's operands. */
bool guard_is_data_free(const struct guard *guard);

/* Once all is asked: marks in the site table the parameters that any answer rests on. */
void data_free_describe(const struct program *program);

#endif
