/* Which of its buffers and images a kernel may read and write, and which of their bytes. The prover
 * finds this as it follows the kernel, and the runtime evaluates it for each launch. */
#ifndef CLASSERT_INSTRUMENT_ANALYSIS_PROVER_FOOTPRINTS_H
#define CLASSERT_INSTRUMENT_ANALYSIS_PROVER_FOOTPRINTS_H

#include "instrument/analysis/prover/formulas.h"

/* Calls footprint_note for each thing that the node touches, from the values that are now on it. */
typedef void footprint_locator(const struct prover *prover, const struct node *node,
                               const void *data);

/* Has the prover call `locate` whenever it has followed the node. */
void footprint_locate_at(const struct program *program, struct function *function,
                         const struct node *node, footprint_locator *locate, const void *data);

void footprint_note(const struct prover *prover, const struct contact *contact);

/* For the prover. */
void footprints_begin(const struct function *kernel);
void footprints_see(const struct prover *prover, const struct node *node);

/* Adds the kernel's rows to its entry, with the prover's own numbers for their terms. */
void footprints_end(void);

#endif
