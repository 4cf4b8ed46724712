/* Finds each launch's entry in the recordings of --compare, and holds the two against each other.
 *
 * A thread's launches come in the same order in each run, but nothing says which thread or process
 * of one run is which of the other. So a thread follows all the recorded threads that have agreed
 * with it so far. A pool may also give a job to another thread, so where there are several, a
 * launch that agrees with none of those may still take up any entry that it does agree with. */
#ifndef CLASSERT_RUNTIME_RECORDING_MATCHING_H
#define CLASSERT_RUNTIME_RECORDING_MATCHING_H

#include "runtime/recording/sample.h"

/* What is needed of a launch: nothing, its results, or also its outputs from before. */
enum need { NEEDS_NOTHING, NEEDS_RESULTS, NEEDS_BEFORE };
enum need matching_need(const struct sample *sample);

/* For a launch whose results have been read, if they were needed. `sample` is NULL for lack of
 * memory. */
void matching_see(struct sample *sample, const struct launch *launch);

#endif
